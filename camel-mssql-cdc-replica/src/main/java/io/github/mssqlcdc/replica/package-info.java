/** The mssql-cdc-replica producer, which keeps another database in step with the source. */
@NullMarked
package io.github.mssqlcdc.replica;

import org.jspecify.annotations.NullMarked;
