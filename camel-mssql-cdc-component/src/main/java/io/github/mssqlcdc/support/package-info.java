/** Internal. The one clock, retry policy and log throttle, and hints for mistyped names. */
@NullMarked
package io.github.mssqlcdc.support;

import org.jspecify.annotations.NullMarked;
