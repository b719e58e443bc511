package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random writes to the table stock, whose key has text. Each write leaves a number of its own in the row. */
final class Workload {
    static final String COLUMNS =
            "code nvarchar(12), shelf int, serial bigint, price decimal(12,3), paid bit, note nvarchar(max), PRIMARY KEY (code, shelf)";
    private static final List<String> CODES = List.of("abc", "ABC", "Abc", "déjà", "DÉJÀ", "x y", "it''s", "日本");

    private final CdcDatabase db;
    private final Random random;
    private final List<String> added = new ArrayList<>();
    private final List<String> filled = new ArrayList<>();
    private long serial;

    Workload(CdcDatabase db, Random random) {
        this.db = db;
        this.random = random;
    }

    String columns() {
        return "code, shelf, serial, price, paid, note"
                + added.stream().map(name -> ", " + name).collect(Collectors.joining());
    }

    private String code() {
        return "N'" + CODES.get(random.nextInt(CODES.size())) + "'";
    }

    void write() {
        String code = code();
        int shelf = random.nextInt(6);
        String row = " WHERE code = " + code + " AND shelf = " + shelf;
        String more = added.stream()
                .map(name -> ", " + name + " = " + random.nextInt(99))
                .collect(Collectors.joining());
        serial++;
        db.execute(
                switch (random.nextInt(10)) {
                    case 0 -> "DELETE dbo.stock" + row;
                    case 1 -> "UPDATE dbo.stock SET code = " + code + ", serial = " + serial + row;
                    case 2 -> "UPDATE dbo.stock SET shelf = 5 - shelf, serial = " + serial + " WHERE code = " + code;
                    case 3, 4, 5 ->
                        "UPDATE dbo.stock SET serial = " + serial + ", price = "
                                + (random.nextBoolean() ? "NULL" : random.nextInt(9999) + ".125") + more + row;
                    default ->
                        "IF NOT EXISTS (SELECT 1 FROM dbo.stock" + row
                                + ") INSERT dbo.stock (code, shelf, serial, paid, note) VALUES (" + code + ", " + shelf
                                + ", " + serial + ", " + random.nextInt(2) + ", " + code() + ")";
                });
    }

    /** Adds a column that has values at once, or none; or drops, widens or narrows one. A dropped column's name is used again. */
    void alter() {
        String free = IntStream.range(0, 99)
                .mapToObj(i -> "extra" + i)
                .filter(name -> !added.contains(name))
                .findFirst()
                .orElseThrow();
        String nullable =
                added.stream().filter(name -> !filled.contains(name)).findAny().orElse(null);
        switch (random.nextInt(6)) {
            case 0, 1 -> {
                db.execute("ALTER TABLE dbo.stock ADD " + free + " int NOT NULL DEFAULT " + random.nextInt(99));
                added.add(free);
                filled.add(free);
            }
            case 2 ->
                db.execute("ALTER TABLE dbo.stock ALTER COLUMN price decimal(" + (12 + random.nextInt(4)) + ", "
                        + (1 + random.nextInt(4)) + ")");
            default -> {
                boolean drops = nullable != null && random.nextBoolean();
                db.execute("ALTER TABLE dbo.stock " + (drops ? "DROP COLUMN " + nullable : "ADD " + free + " int"));
                var unused = drops ? added.remove(nullable) : added.add(free);
            }
        }
    }

    /** Returns its name. */
    String addColumn() {
        added.add("extra" + added.size());
        db.execute("ALTER TABLE dbo.stock ADD " + added.get(added.size() - 1) + " int");
        return added.get(added.size() - 1);
    }
}
