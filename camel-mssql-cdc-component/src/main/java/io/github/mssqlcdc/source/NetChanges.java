package io.github.mssqlcdc.source;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Row;
import io.github.mssqlcdc.change.TableSchema;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps only each key's last change, in its own place. The server's net-changes function can get key updates wrong. */
final class NetChanges {
    private NetChanges() {}

    static List<ChangeRow> of(List<ChangeRow> changes) {
        Set<List<@Nullable Object>> later = new HashSet<>();
        Deque<ChangeRow> kept = new ArrayDeque<>();
        for (int i = changes.size() - 1; i >= 0; i--) {
            ChangeRow change = changes.get(i);
            Row key = change.key();
            if (key == null || later.add(identity(change.schema(), key))) {
                kept.addFirst(change);
            }
        }
        return List.copyOf(kept);
    }

    /** Keys that only the server holds equal stay apart, and so keep their order. */
    private static List<@Nullable Object> identity(TableSchema schema, Row key) {
        List<@Nullable Object> identity = new ArrayList<>();
        identity.add(schema);
        for (Object value : key.values()) {
            identity.add(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
        }
        return identity;
    }
}
