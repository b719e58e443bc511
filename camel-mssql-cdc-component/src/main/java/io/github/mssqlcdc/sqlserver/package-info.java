/** Internal. What all methods of capture share: the connection, the catalog, column types and snapshots. */
@NullMarked
package io.github.mssqlcdc.sqlserver;

import org.jspecify.annotations.NullMarked;
