/** Internal. Changes as envelopes and as JSON, and Camel's type converters for them. */
@NullMarked
package io.github.mssqlcdc.format;

import org.jspecify.annotations.NullMarked;
