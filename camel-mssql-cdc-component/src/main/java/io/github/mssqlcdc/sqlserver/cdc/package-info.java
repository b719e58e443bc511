/** Internal. Change Data Capture: a job copies each change from the log into a change table. */
@NullMarked
package io.github.mssqlcdc.sqlserver.cdc;

import org.jspecify.annotations.NullMarked;
