/** Internal. The loop that reads, delivers and saves the checkpoint, with its retries, lanes and operator commands. */
@NullMarked
package io.github.mssqlcdc.engine;

import org.jspecify.annotations.NullMarked;
