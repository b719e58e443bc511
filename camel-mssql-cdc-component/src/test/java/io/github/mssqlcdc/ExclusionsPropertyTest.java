package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Renames, swaps, rebuilds, drops and restarts at random. Every value of an excluded table or column is marked, and no marked value may
 * arrive. Every other value must arrive, unless the log says why it does not. -Dexclusion.seeds=300 runs more seeds.
 */
class ExclusionsPropertyTest extends Scenario {
    private static final String MARK = "SECRET";

    private enum Method {
        CHANGE_TRACKING("captureMethod=changeTracking"),
        MANAGED_CDC("manageCaptureInstances=true"),
        CDC("captureMethod=cdc"),
        ROWVERSION("captureMethod=rowversion");

        final String option;

        Method(String option) {
            this.option = option;
        }
    }

    /** A table or a column. It is suspect once it has had a name that something secret has had, which allows it to be kept out. */
    private static class Thing {
        String name;
        final boolean secret;
        boolean suspect;

        Thing(String name, boolean secret) {
            this.name = name;
            this.secret = secret;
        }
    }

    private static final class Table extends Thing {
        final List<Thing> columns = new ArrayList<>();
        boolean isNew;

        Table(String name, boolean secret, Thing... columns) {
            super(name, secret);
            this.columns.addAll(List.of(columns));
        }
    }

    private final List<Table> tables = new ArrayList<>();
    private final Set<String> secretNames = new HashSet<>();
    private final List<String> steps = new ArrayList<>();
    private Random random;
    private Method method;
    private boolean qualified;
    private String uri;
    private int counter;

    static IntStream seeds() {
        return IntStream.range(2, Integer.getInteger("exclusion.seeds", 10));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aShortHistoryExposesNothing(int seed) {
        run(seed, 4);
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("seeds")
    void aLongHistoryExposesNothing(int seed) {
        run(seed, 12);
    }

    private void run(int seed, int length) {
        random = new Random(seed * 7919L);
        method = Method.values()[seed % 4];
        qualified = random.nextInt(3) > 0;
        beans.put("clock", new TestClock(200));
        beans.put("keys", new DirectoryRepository(directory.resolve("keys")));
        db.execute("CREATE SCHEMA state");
        uri = "dbo.*?startFrom=snapshot&onGap=snapshot&excludeTables=cards&" + method.option
                + "&excludeColumns=" + (qualified ? "dbo.p.ssn" : "ssn")
                + List.of("", "&checkpointTable=state.checkpoints&checkpointName=a", "&idempotentRepository=#keys")
                        .get(seed % 3);
        if (method == Method.CHANGE_TRACKING) {
            track();
        }
        create(new Table("steady", false, new Thing("note", false)));
        create(new Table("p", false, new Thing("note", false), new Thing("ssn", true)));
        create(new Table("q", false, new Thing("note", false), new Thing(qualified ? "ssn" : "city", false)));
        create(new Table("cards", true, new Thing("note", false)));
        try {
            settle();
            for (int i = 0; i < length; i++) {
                step();
                write();
            }
            settle();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(uri + "\n" + String.join("\n", steps), e);
        }
    }

    private void step() {
        Table table = tables.get(1 + random.nextInt(tables.size() - 1));
        Table other = tables.get(1 + random.nextInt(tables.size() - 1));
        switch (random.nextInt(13)) {
            case 0 -> rename(table, "t" + counter++);
            case 1 -> swap(table, other);
            case 2 -> renameColumn(holder(), secretOrFirst(holder()), "c" + counter++);
            case 3 -> swapColumns(holder());
            case 4 -> rebuild(random.nextBoolean() ? holder() : table);
            case 5 -> dropOrAddSecret(holder());
            case 6 -> useNameAgain(table);
            case 7 -> drop(table);
            case 8 -> {
                settle();
                steps.add("moveTo");
                Control.of(context, ROUTE).moveTo("snapshot");
            }
            case 9 -> settle();
            case 10, 11 -> renameAndRebuildUnseen(random.nextBoolean() ? holder() : table);
            default -> {
                steps.add("stop");
                stop();
            }
        }
    }

    /** The table that began as p, or its rebuild. */
    private Table holder() {
        return tables.get(1);
    }

    private static Thing secretOrFirst(Table table) {
        return table.columns.stream().filter(one -> one.secret).findFirst().orElse(table.columns.get(0));
    }

    private void sql(String statement) {
        steps.add(statement);
        db.execute(statement);
    }

    private void create(Table table) {
        table.isNew = steps.contains("settle");
        sql("CREATE TABLE dbo." + table.name + " (id int CONSTRAINT k" + counter++ + " PRIMARY KEY"
                + table.columns.stream()
                        .map(column -> ", " + column.name + " nvarchar(30)")
                        .collect(Collectors.joining())
                + (method == Method.ROWVERSION
                        ? ", rv rowversion); CREATE INDEX by_version ON dbo." + table.name + " (rv)"
                        : ")"));
        tables.add(table);
        noteNames();
        if (method == Method.CHANGE_TRACKING) {
            sql("ALTER TABLE dbo." + table.name + " ENABLE CHANGE_TRACKING");
        } else if (method == Method.CDC) {
            db.enableTable("dbo", table.name, "i" + counter++);
        }
    }

    private void noteNames() {
        for (Table table : tables) {
            Stream.concat(Stream.of(table), table.columns.stream()).forEach(thing -> {
                if (thing.secret) {
                    secretNames.add(thing.name);
                }
                thing.suspect |= secretNames.contains(thing.name);
            });
        }
    }

    private void rename(Table table, String name) {
        sql("EXEC sp_rename 'dbo." + table.name + "', '" + name + "'");
        table.name = name;
        noteNames();
    }

    private void swap(Table one, Table other) {
        String first = one.name;
        String second = other.name;
        if (!first.equals(second)) {
            rename(one, "spare");
            rename(other, first);
            rename(one, second);
        }
    }

    /** CDC forbids renaming a captured column, and only managed instances leave the excluded ones out. */
    private boolean canRename(Thing column) {
        return method != Method.CDC && (method != Method.MANAGED_CDC || column.secret);
    }

    private void renameColumn(Table table, Thing column, String name) {
        if (canRename(column)) {
            sql("EXEC sp_rename 'dbo." + table.name + "." + column.name + "', '" + name + "', 'COLUMN'");
            column.name = name;
            noteNames();
        }
    }

    private void swapColumns(Table table) {
        Thing one = table.columns.get(0);
        Thing other = secretOrFirst(table);
        String first = one.name;
        String second = other.name;
        if (other.secret && canRename(one)) {
            renameColumn(table, one, "spare");
            renameColumn(table, other, first);
            renameColumn(table, one, second);
        }
    }

    /** The consumer sees the names before and after. */
    private void rebuild(Table old) {
        settle();
        if (random.nextBoolean()) {
            steps.add("stop");
            stop();
        }
        replaceByCopy(old, random.nextBoolean());
    }

    /** The consumer sees only that one table has gone, and that another has come. */
    private void renameAndRebuildUnseen(Table old) {
        settle();
        steps.add("stop");
        stop();
        if (random.nextBoolean()) {
            renameColumn(old, secretOrFirst(old), "c" + counter++);
        }
        String name = old.name;
        if (old.secret || random.nextBoolean()) {
            rename(old, "t" + counter++);
            if (random.nextBoolean()) {
                createUnder(name);
            }
        }
        replaceByCopy(old, false);
    }

    private void replaceByCopy(Table old, boolean copyIsSeen) {
        Table copy = new Table("Tmp_" + old.name, old.secret);
        copy.suspect = old.suspect;
        for (Thing column : old.columns) {
            copy.columns.add(new Thing(column.name, column.secret));
        }
        create(copy);
        String columns = "id" + old.columns.stream().map(one -> ", " + one.name).collect(Collectors.joining());
        sql("INSERT dbo." + copy.name + " (" + columns + ") SELECT " + columns + " FROM dbo." + old.name);
        if (copyIsSeen) {
            settle();
        }
        sql("DROP TABLE dbo." + old.name);
        tables.remove(copy);
        tables.set(tables.indexOf(old), copy);
        rename(copy, old.name);
        settle();
    }

    private void dropOrAddSecret(Table table) {
        Thing column = secretOrFirst(table);
        if (column.secret) {
            sql("ALTER TABLE dbo." + table.name + " DROP COLUMN " + column.name);
            table.columns.remove(column);
        } else if (table.columns.stream().noneMatch(one -> one.name.equals("ssn"))) {
            sql("ALTER TABLE dbo." + table.name + " ADD ssn nvarchar(30)");
            table.columns.add(new Thing("ssn", true));
            settle();
        }
    }

    private void useNameAgain(Table table) {
        String name = table.name;
        rename(table, "t" + counter++);
        createUnder(name);
        settle();
    }

    private void createUnder(String name) {
        create(new Table(
                name,
                name.equals("cards"),
                new Thing("note", false),
                new Thing("ssn", !qualified || name.equals("p"))));
    }

    private void drop(Table table) {
        if (tables.indexOf(table) > 1) {
            sql("DROP TABLE dbo." + table.name);
            tables.remove(table);
        }
    }

    /** Inserts a row into each table, updates it, and deletes another. Returns the number that is in all the new values. */
    private int write() {
        int id = counter++;
        for (Table table : tables) {
            String insert = "INSERT dbo." + table.name + " (id"
                    + table.columns.stream().map(one -> ", " + one.name).collect(Collectors.joining())
                    + ") VALUES (%d"
                    + table.columns.stream()
                            .map(one -> ", N'" + value(table, one, id) + "'")
                            .collect(Collectors.joining())
                    + ");";
            Thing first = table.columns.get(0);
            db.execute(insert.formatted(id) + insert.formatted(-id)
                    + " UPDATE dbo." + table.name + " SET " + first.name + " = " + first.name + " + N'!' WHERE id = "
                    + -id
                    + "; DELETE dbo." + table.name + " WHERE id = " + -id);
        }
        return id;
    }

    private static String value(Table table, Thing column, int id) {
        return table.secret || column.secret ? MARK : "<" + table.name + " " + column.name + " " + id + ">";
    }

    /** Lets the consumer catch up, and checks both halves of the property. */
    private void settle() {
        steps.add("settle");
        if (context == null) {
            start(uri);
        }
        int id = write();
        soon().pollInterval(Duration.ofMillis(20)).untilAsserted(() -> {
            String arrived = events().toString();
            String log = logs.all();
            for (Table table : tables) {
                for (Thing column : table.columns) {
                    String value = value(table, column, id);
                    assertThat(value.equals(MARK) || arrived.contains(value) || isExplained(table, column, log))
                            .as("%s has arrived, or the log says why not", value)
                            .isTrue();
                }
            }
        });
        // A table that is kept out shows nothing, so wait until the consumer has looked at the tables once more.
        int last = write();
        soon().until(() -> events().toString().contains("<steady note " + last + ">"));
        assertThat(events().stream().map(Received::toString).filter(event -> event.contains(MARK)))
                .isEmpty();
    }

    private boolean isExplained(Table table, Thing column, String log) {
        return table.name.equals("cards")
                || (column.name.equals("ssn") && (!qualified || table.name.equals("p")))
                || (table.isNew && log.contains("dbo." + table.name + " waits"))
                || (table.isNew && uri.contains("#keys") && log.contains("CDC was disabled for dbo." + table.name))
                || (table.suspect && log.contains("dbo." + table.name + " stays out, because excludeTables"))
                || (column.suspect && log.contains("Column " + column.name + " of dbo." + table.name + " stays out"));
    }
}
