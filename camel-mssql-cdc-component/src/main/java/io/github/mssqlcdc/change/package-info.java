/** The values and exceptions that a route receives. */
@NullMarked
package io.github.mssqlcdc.change;

import org.jspecify.annotations.NullMarked;
