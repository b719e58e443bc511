/** Internal. Reads the inserts and updates of tables that have a rowversion column. */
@NullMarked
package io.github.mssqlcdc.sqlserver.rowversion;

import org.jspecify.annotations.NullMarked;
