package io.github.mssqlcdc.change;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Stands in a row's array for every value of a row that was not read, because the heap could not hold it. Such a row is never delivered.
 *
 * @param bytes the size of all the row's large values
 */
public record OversizedValue(String column, long bytes) implements Serializable {
    /** Reading a value takes several times its size: the driver's buffers, its bytes, and its text. */
    private static final int HEAP_PER_BYTE = 6;

    /** The most bytes that the large values of one row may have. */
    public static final long LIMIT = Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE;

    /** Null if the row was read whole. */
    public static @Nullable OversizedValue in(@Nullable Object[] values) {
        return values.length > 0 && values[0] instanceof OversizedValue oversized ? oversized : null;
    }

    /** Says what stops the consumer, and what to do. */
    public Wording describe(TableName table) {
        return Wording.of(
                "Column %s of %s makes a row of %s bytes, and this heap allows %s. Everything before that row is delivered."
                        + " Restart with -Xmx%sm or more, or add the column to {excludeColumns}.",
                column,
                table,
                String.format(Locale.ROOT, "%,d", bytes),
                String.format(Locale.ROOT, "%,d", LIMIT),
                ((bytes * (HEAP_PER_BYTE + 1)) >> 20) + 1);
    }
}
