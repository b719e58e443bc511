package io.github.mssqlcdc.checkpoint;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint in as few bytes as will do, for a repository that needs a key for every six bits. Facts that are only tested
 * are reduced to their hashes, and a snapshot's cursor is left out. docs/checkpoint-format.md describes the two records.
 */
final class CheckpointBytes {
    private static final int INSIDE_COMMIT = 1;
    private static final int HAS_COMMIT = 2;

    private static final int HAS_FAMILY = 1;
    private static final int HAS_FORK = 2;
    private static final int METHOD_SHIFT = 2;
    private static final int METHOD = 7 << METHOD_SHIFT;
    private static final int HAS_REPLICAS = 32;
    private static final int HAS_EXCLUDED_TABLES = 64;
    private static final int HAS_OWN_SETTINGS = 128;

    private static final int EXCLUDED_STATE = 3;
    private static final int TABLE_RENAMED = 4;

    // The two highest bits of an excluded column's id.
    private static final int COLUMN_RENAMED = 1 << 31;
    private static final int COLUMN_DROPPED = 1 << 30;

    private static final String END_OF_COMMIT = "-80000000-" + "f".repeat(20) + "-9";
    private static final HexFormat HEX = HexFormat.of();

    private static final int MEMBERSHIP = 3;
    private static final int HAS_JOINED_AT = 4;
    private static final int SNAPSHOT_SHIFT = 3;
    private static final int SNAPSHOT = 3 << SNAPSHOT_SHIFT;
    private static final int HAS_EXCLUDED = 32;
    private static final int HAS_COLUMNS = 64;
    private static final int HAS_FORMER_COLUMNS = 128;

    private static final List<TableState.Membership> MEMBERSHIPS =
            List.of(TableState.Membership.NAMED, TableState.Membership.WILDCARD, TableState.Membership.LEFT);

    private static final List<TableState.PendingSnapshot> SNAPSHOTS = List.of(
            TableState.PendingSnapshot.NONE, TableState.PendingSnapshot.FIRST, TableState.PendingSnapshot.REPEAT);

    private static final List<ExcludedTable.State> EXCLUDED_STATES = List.of(
            ExcludedTable.State.EXCLUDED,
            ExcludedTable.State.DROPPED,
            ExcludedTable.State.MAY_COPY_TABLE,
            ExcludedTable.State.MAY_COPY_COLUMN);

    private CheckpointBytes() {}

    static byte[] position(Checkpoint checkpoint, int tablesSlot) {
        String[] position = checkpoint.position().toString().split("-", -1);
        boolean endsCommit = checkpoint.position().endsCommit();
        LastCommit commit = checkpoint.lastCommit();
        ByteBuffer out = ByteBuffer.allocate(64);
        out.put((byte) tablesSlot);
        out.put((byte) ((endsCommit ? 0 : INSIDE_COMMIT) | (commit == null ? 0 : HAS_COMMIT)));
        out.put(HEX.parseHex(position[0]));
        if (!endsCommit) {
            out.putInt(HexFormat.fromHexDigits(position[1]) - 1)
                    .put(HEX.parseHex(position[2]))
                    .put(Byte.parseByte(position[3]));
        }
        if (commit != null) {
            out.put(HEX.parseHex(commit.lsn()))
                    .putLong(commit.time().toInstant(ZoneOffset.UTC).toEpochMilli());
        }
        return written(out);
    }

    static byte[] tables(Checkpoint checkpoint, CaptureMethods methods) {
        DatabaseIdentity identity = checkpoint.identity();
        boolean anyOwnSettings = checkpoint.tables().stream().anyMatch(TableState::ownSettings);
        // An entry has no line feed.
        byte[] replicas = checkpoint.replicas() == null
                ? null
                : String.join("\n", checkpoint.replicas()).getBytes(StandardCharsets.UTF_8);
        ByteBuffer out = ByteBuffer.allocate(36
                + 11 * checkpoint.excludedTables().size()
                + (replicas == null ? 0 : replicas.length)
                + checkpoint.tables().stream()
                        .mapToInt(table -> 17 + 10 * table.excluded().size())
                        .sum());
        out.put(HEX.parseHex(checkpoint.epoch().text()));
        out.put((byte) ((identity.family() == null ? 0 : HAS_FAMILY)
                | (identity.fork() == null ? 0 : HAS_FORK)
                | (replicas == null ? 0 : HAS_REPLICAS)
                | (anyOwnSettings ? HAS_OWN_SETTINGS : 0)
                | (checkpoint.excludedTables().isEmpty() ? 0 : HAS_EXCLUDED_TABLES)
                | (methods.names().indexOf(identity.method()) << METHOD_SHIFT)));
        put(out, identity.database());
        put(out, identity.family());
        put(out, identity.fork());
        out.putInt(checkpoint.snapshotRun());
        if (replicas != null) {
            out.putInt(replicas.length).put(replicas);
        }
        if (!checkpoint.excludedTables().isEmpty()) {
            out.putInt(checkpoint.excludedTables().size());
            checkpoint.excludedTables().forEach(table -> put(out, table));
        }
        for (TableState table : checkpoint.tables()) {
            // There is room for one of the two. A table that has yet to join has been read from one instance only.
            DeliveredColumns columns = table.joinedAt() == null ? table.columns() : null;
            out.putInt(table.id());
            out.put((byte) (MEMBERSHIPS.indexOf(table.membership())
                    | (table.joinedAt() == null ? 0 : HAS_JOINED_AT)
                    | (table.excluded().isEmpty() ? 0 : HAS_EXCLUDED)
                    | (columns == null ? 0 : HAS_COLUMNS)
                    | (columns == null || columns.former().isEmpty() ? 0 : HAS_FORMER_COLUMNS)
                    | (SNAPSHOTS.indexOf(table.snapshot()) << SNAPSHOT_SHIFT)));
            put(out, table.name());
            put(out, table.instance());
            if (anyOwnSettings) {
                out.put((byte) (table.ownSettings() ? 1 : 0));
            }
            put(out, table.joinedAt());
            if (!table.excluded().isEmpty()) {
                out.putShort((short) table.excluded().size());
                table.excluded().forEach(column -> put(out, column));
            }
            put(out, columns == null ? null : columns.present());
        }
        return written(out);
    }

    private static void put(ByteBuffer out, ExcludedTable table) {
        out.putInt(table.id())
                .put((byte) (EXCLUDED_STATES.indexOf(table.state()) | (table.renamedTo() == null ? 0 : TABLE_RENAMED)));
        put(out, table.name());
        put(out, table.renamedTo());
    }

    private static void put(ByteBuffer out, ExcludedColumn column) {
        out.putInt(column.id()
                | (column.renamedTo() == null ? 0 : COLUMN_RENAMED)
                | (column.dropped() ? COLUMN_DROPPED : 0));
        put(out, column.name());
        put(out, column.renamedTo());
    }

    private static void put(ByteBuffer out, @Nullable Fingerprint fact) {
        if (fact != null) {
            out.put((byte) (fact.hash() >> 16)).putShort((short) fact.hash());
        }
    }

    private static byte[] written(ByteBuffer out) {
        return bytes(out.flip(), out.limit());
    }

    static int tablesSlot(byte[] positionRecord) {
        return positionRecord[0];
    }

    static Checkpoint read(byte[] positionRecord, byte[] tablesRecord, CaptureMethods methods) {
        ByteBuffer in = ByteBuffer.wrap(positionRecord).position(1);
        int flags = in.get();
        String position = hex(in, 10)
                + (has(flags, INSIDE_COMMIT)
                        ? "-" + HEX.toHexDigits(in.getInt() + 1) + "-" + hex(in, 10) + "-" + in.get()
                        : END_OF_COMMIT);
        LastCommit commit = has(flags, HAS_COMMIT)
                ? new LastCommit(
                        hex(in, 10), LocalDateTime.ofInstant(Instant.ofEpochMilli(in.getLong()), ZoneOffset.UTC))
                : null;

        in = ByteBuffer.wrap(tablesRecord);
        Epoch epoch = new Epoch(hex(in, 12));
        flags = in.get();
        DatabaseIdentity identity = new DatabaseIdentity(
                methods.names().get((flags & METHOD) >> METHOD_SHIFT),
                fact(in),
                has(flags, HAS_FAMILY) ? fact(in) : null,
                has(flags, HAS_FORK) ? fact(in) : null);
        int snapshotRun = in.getInt();
        List<String> replicas = has(flags, HAS_REPLICAS)
                ? new String(bytes(in, in.getInt()), StandardCharsets.UTF_8)
                        .lines()
                        .toList()
                : null;
        List<ExcludedTable> excluded = new ArrayList<>();
        for (int left = has(flags, HAS_EXCLUDED_TABLES) ? in.getInt() : 0; left > 0; left--) {
            excluded.add(excludedTable(in));
        }
        List<TableState> tables = new ArrayList<>();
        while (in.hasRemaining()) {
            tables.add(table(in, has(flags, HAS_OWN_SETTINGS)));
        }
        return new Checkpoint(
                epoch,
                identity,
                methods.parse(identity.method(), position),
                commit,
                List.copyOf(tables),
                List.copyOf(excluded),
                snapshotRun,
                null,
                replicas);
    }

    private static TableState table(ByteBuffer in, boolean anyOwnSettings) {
        int id = in.getInt();
        int flags = in.get();
        return new TableState(
                id,
                fact(in),
                MEMBERSHIPS.get(flags & MEMBERSHIP),
                fact(in),
                anyOwnSettings && in.get() == 1,
                has(flags, HAS_JOINED_AT) ? fact(in) : null,
                SNAPSHOTS.get((flags & SNAPSHOT) >> SNAPSHOT_SHIFT),
                IntStream.range(0, has(flags, HAS_EXCLUDED) ? in.getShort() : 0)
                        .mapToObj(i -> excludedColumn(in))
                        .toList(),
                has(flags, HAS_COLUMNS)
                        ? new DeliveredColumns(fact(in), has(flags, HAS_FORMER_COLUMNS) ? DeliveredColumns.UNKNOWN : "")
                        : null);
    }

    private static ExcludedTable excludedTable(ByteBuffer in) {
        int id = in.getInt();
        int flags = in.get();
        return new ExcludedTable(
                id, fact(in), has(flags, TABLE_RENAMED) ? fact(in) : null, EXCLUDED_STATES.get(flags & EXCLUDED_STATE));
    }

    private static ExcludedColumn excludedColumn(ByteBuffer in) {
        int id = in.getInt();
        return new ExcludedColumn(
                id & ~(COLUMN_RENAMED | COLUMN_DROPPED),
                fact(in),
                has(id, COLUMN_RENAMED) ? fact(in) : null,
                has(id, COLUMN_DROPPED));
    }

    private static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }

    private static Fingerprint fact(ByteBuffer in) {
        return new Fingerprint((Byte.toUnsignedInt(in.get()) << 16) | Short.toUnsignedInt(in.getShort()), null);
    }

    private static String hex(ByteBuffer in, int count) {
        return HEX.formatHex(bytes(in, count));
    }

    private static byte[] bytes(ByteBuffer in, int count) {
        byte[] bytes = new byte[count];
        in.get(bytes);
        return bytes;
    }
}
