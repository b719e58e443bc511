package io.github.mssqlcdc.checkpoint;

import java.util.function.Function;
import org.apache.camel.spi.IdempotentRepository;
import org.jspecify.annotations.Nullable;

/** An idempotent repository that can also keep a text under a key, find it again, and replace it atomically. */
public interface RecordRepository extends IdempotentRepository {
    /**
     * Finds the text under a key.
     *
     * @param key the key
     * @return its text, which is empty if the key was merely added; null if the key is absent
     */
    @Nullable
    String find(String key);

    /**
     * Stores a text under a key, unless another writer got there first.
     *
     * @param key the key
     * @param expected what {@link #find} last gave
     * @param text one line of text
     * @return false, with nothing changed, if the key does not hold what was expected
     */
    boolean replace(String key, @Nullable String expected, String text);

    /**
     * Whether the repository keeps other processes out by itself.
     *
     * @return false if a consumer elsewhere can take a key over
     */
    boolean isExclusive();

    /**
     * Changes the text under a key, while no other writer can.
     *
     * @param key the key
     * @param change gets what {@link #find} would give, and returns one line of text
     * @return that text
     */
    String update(String key, Function<@Nullable String, String> change);
}
