/** Internal. Reads option values as people type them, and keeps passwords out of what Camel prints. */
@NullMarked
package io.github.mssqlcdc.options;

import org.jspecify.annotations.NullMarked;
