/** Internal. Change Tracking: each transaction notes the keys that it changed, and the rows are read from the table. */
@NullMarked
package io.github.mssqlcdc.sqlserver.changetracking;

import org.jspecify.annotations.NullMarked;
