package io.github.mssqlcdc.benchmarks.server;

import io.github.mssqlcdc.benchmarks.client.Digest;
import io.github.mssqlcdc.testkit.CdcDatabase;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The tables {@code dbo.orders0} and so on, the changes made to them, and what a reader must make of those. */
public final class Orders {
    /** Characters of the note, which take two bytes each. */
    public static final int NARROW = 24;

    public static final int WIDE = 680;

    private static final int SPREAD = 5000;
    private static final int BLOCK = 1000;
    private static final int TRANSACTIONS_PER_BATCH = 2000;
    private static final String TABLE = """
            CREATE TABLE dbo.orders%d (id int NOT NULL PRIMARY KEY, customer_id bigint, status varchar(16), quantity int,
              amount decimal(12, 2), note nvarchar(%d), created datetime2(3), paid bit)""";
    private static final String INSERT = """
            INSERT dbo.orders%d SELECT @id + n, @id + 1000000, 'new', n, price, N'%s',
              DATEADD(SECOND, @id, CAST('2026-01-01T00:00:00.123' AS datetime2(3))), 0
            FROM dbo.numbers WHERE n <= %d;
            """;
    private static final String UPDATE_AND_DELETE = """
            UPDATE dbo.orders%1$d SET status = 'paid', quantity = 9, paid = 1 WHERE id > @id - %2$d AND id <= @id - %2$d + 4;
            DELETE dbo.orders%1$d WHERE id = @id - %2$d + 5;
            """;

    private final CdcDatabase database;
    private final int tables;
    private final String note;
    private int lastId;
    private Digest snapshot = Digest.EMPTY;
    private Digest changes = Digest.EMPTY;

    /** Makes the tables, with some rows in the first that only a snapshot sees, and has them captured. */
    public Orders(Server server, int tables, int noteLength, int rows) {
        this.database = server.database();
        this.tables = tables;
        this.note = "Leave it at the gate, please. ".repeat(noteLength).substring(0, noteLength);
        database.execute(
                "CREATE TABLE dbo.numbers (n int NOT NULL PRIMARY KEY, price decimal(12, 2))",
                IntStream.rangeClosed(1, BLOCK)
                        .mapToObj(n -> "(" + n + ", " + n + ".95)")
                        .collect(Collectors.joining(", ", "INSERT dbo.numbers VALUES ", "")));
        database.execute(IntStream.range(0, tables)
                .mapToObj(table -> TABLE.formatted(table, noteLength))
                .toArray(String[]::new));
        snapshot = insert(rows, BLOCK, Digest.SNAPSHOT, snapshot);
        database.enableTable("dbo", "orders0");
        database.execute(IntStream.range(1, tables)
                .mapToObj(table -> "EXEC sys.sp_cdc_enable_table @source_schema = N'dbo', @source_name = N'orders"
                        + table + "', @role_name = NULL")
                .toArray(String[]::new));
        database.awaitCapture();
    }

    /** The rows that were there before capture began. */
    public Digest snapshot() {
        return snapshot;
    }

    public Digest changes() {
        return changes;
    }

    /** The snapshot and the changes of so many calls of {@link #insertOne} to come. */
    public Digest snapshotAndNext(int inserts) {
        Digest digest = snapshot;
        for (int i = 1; i <= inserts; i++) {
            digest = digest.with(Digest.INSERT, lastId + i, 1);
        }
        return digest;
    }

    /** Moves the max LSN past the start of capture, by a change elsewhere. Debezium refuses to resume from the start. */
    public void passStartOfCapture() {
        database.enableTable("dbo", "numbers");
        database.execute("INSERT dbo.numbers VALUES (" + (BLOCK + 1) + ", 0)");
        database.awaitCapture();
    }

    /** Turns on Change Tracking for the first table. */
    public void track() {
        database.execute(
                "ALTER DATABASE CURRENT SET CHANGE_TRACKING = ON", "ALTER TABLE dbo.orders0 ENABLE CHANGE_TRACKING");
    }

    /** Commits one insert, and returns its id. */
    public int insertOne() {
        changes = insert(1, 1, Digest.INSERT, changes);
        return lastId;
    }

    /** Inserts only, ten to a transaction, so that no two changes share a key. */
    public void insertDistinct(int count) {
        changes = insert(count, 10, Digest.INSERT, changes);
    }

    /** Adds transactions of five inserts, four updates and a delete, to each table in turn, up to about this total. */
    public void growTo(long total) {
        growTo(total, 0);
    }

    /** The same, but the updates and deletes touch rows that are 10,000 changes older, and so in another batch. */
    public void spreadTo(long total) {
        changes = insert(SPREAD, 5, Digest.INSERT, changes);
        growTo(total, SPREAD);
    }

    private void growTo(long total, int idsBack) {
        String round = IntStream.range(0, tables)
                .mapToObj(table -> "BEGIN TRAN;\n" + INSERT.formatted(table, note, 5)
                        + UPDATE_AND_DELETE.formatted(table, idsBack) + "COMMIT; SET @id = @id + 5;\n")
                .collect(Collectors.joining());
        while (changes.count() < total) {
            long missing = Math.min(TRANSACTIONS_PER_BATCH, (total - changes.count() + 9) / 10);
            int end = lastId + (int) ((missing + tables - 1) / tables) * tables * 5;
            repeat(round, end);
            for (; lastId < end; lastId += 5) {
                for (int n = 1; n <= 5; n++) {
                    changes = changes.with(Digest.INSERT, lastId + n, n);
                    changes = n < 5
                            ? changes.with(Digest.UPDATE, lastId - idsBack + n, 9)
                            : changes.with(Digest.DELETE, lastId - idsBack + n, n);
                }
            }
            // A real capture job that fell far behind would outlast the wait for it.
            database.awaitCapture();
        }
    }

    private Digest insert(int count, int perTransaction, int operation, Digest before) {
        Digest digest = before;
        for (int left = count; left > 0; ) {
            int size = Math.min(left, perTransaction);
            int rows = left / size * size;
            repeat(INSERT.formatted(0, note, size) + "SET @id = @id + " + size + ";", lastId + rows);
            for (int i = 0; i < rows; i++) {
                digest = digest.with(operation, ++lastId, i % size + 1);
            }
            left -= rows;
        }
        return digest;
    }

    private void repeat(String statements, int endId) {
        database.execute("SET NOCOUNT ON; DECLARE @id int = %d; WHILE @id < %d BEGIN %s END"
                .formatted(lastId, endId, statements));
    }
}
