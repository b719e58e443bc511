/** The checkpoint, its stored format, and the repositories that keep it. Only those repositories are for users. */
@NullMarked
package io.github.mssqlcdc.checkpoint;

import org.jspecify.annotations.NullMarked;
