/** Internal. Decides what comes next, for any method of capture: one ordered stream of batches, each with its checkpoint. */
@NullMarked
package io.github.mssqlcdc.source;

import org.jspecify.annotations.NullMarked;
