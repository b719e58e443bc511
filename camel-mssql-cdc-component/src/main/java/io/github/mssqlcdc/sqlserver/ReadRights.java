package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Problem;
import io.github.mssqlcdc.change.TableName;
import io.github.mssqlcdc.change.Wording;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tests in batches what the login may select. Trying it is the one test that also knows of grants on columns. */
final class ReadRights {
    /** After a batch has failed, each of its tests takes a statement. */
    private static final int MOST_REFUSALS = 100;

    private final Session session;
    private final List<Test> tests = new ArrayList<>();
    private int refusals;

    private record Test(String sql, Runnable refused) {}

    ReadRights(Session session) {
        this.session = session;
    }

    /** The action runs later, if the login may not select this. */
    void require(String columns, String from, Runnable refused) {
        tests.add(new Test("SELECT TOP (0) " + columns + " FROM " + from, refused));
    }

    /**
     * Reports a problem later, if the login may not select these columns of a source table.
     *
     * @param excludes whether the table has excluded columns, which a grant on the whole table would open
     */
    void requireColumns(
            TableName table, List<CapturedColumn> columns, boolean excludes, String user, Consumer<Problem> report) {
        require(RowDecoder.ofSourceTable(columns).selectList(), table.quoted() + " AS c", () -> {
            List<String> names = columns.stream()
                    .flatMap(column -> Stream.ofNullable(column.source()))
                    .map(TableColumn::name)
                    .toList();
            List<String> denied = denied(table, names);
            report.accept(
                    denied.isEmpty() || (denied.equals(names) && !excludes)
                            ? Problem.fixedBy(
                                    "The login cannot read " + table + " for a snapshot. Run: ",
                                    Grants.select(table.quoted(), user))
                            : Problem.fixedBy(
                                    Wording.of(
                                            "The login cannot read these columns of %s: %s. Add the columns that you do not need to {excludeColumns}. For the other columns, run: ",
                                            table, String.join(", ", denied)),
                                    Grants.select(
                                            denied.stream()
                                                    .map(TableName::quote)
                                                    .collect(Collectors.joining(", ", table.quoted() + " (", ")")),
                                            user)));
        });
    }

    private List<String> denied(TableName table, List<String> columns) {
        Map<String, Integer> rights = Lookups.each(
                session,
                "HAS_PERMS_BY_NAME(" + Grants.literal(table.quoted()) + ", 'OBJECT', 'SELECT', ?, 'COLUMN')",
                columns,
                column -> column);
        return columns.stream()
                .filter(column -> rights.getOrDefault(column, 1) == 0)
                .toList();
    }

    /** Returns false if so many have failed that the rest were not tried. */
    boolean test() {
        for (List<Test> batch : Lookups.pieces(tests)) {
            if (session.mayRun(batch.stream().map(Test::sql).collect(Collectors.joining(";\n")))) {
                continue;
            }
            for (Test test : batch) {
                if (!session.mayRun(test.sql)) {
                    test.refused.run();
                    if (++refusals == MOST_REFUSALS) {
                        return false;
                    }
                }
            }
        }
        return true;
    }
}
