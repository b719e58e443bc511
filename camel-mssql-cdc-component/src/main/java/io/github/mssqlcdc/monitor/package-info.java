/** Health, JMX and metrics. Only the status is for users. */
@NullMarked
package io.github.mssqlcdc.monitor;

import org.jspecify.annotations.NullMarked;
