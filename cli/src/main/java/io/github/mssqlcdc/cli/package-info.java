/** The mssql-cdc command. */
@NullMarked
package io.github.mssqlcdc.cli;

import org.jspecify.annotations.NullMarked;
