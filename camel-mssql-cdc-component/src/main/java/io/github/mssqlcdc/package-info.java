/** The Camel component: its endpoint, its options and headers, and what an operator can do to a consumer. */
@NullMarked
package io.github.mssqlcdc;

import org.jspecify.annotations.NullMarked;
