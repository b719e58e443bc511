package io.github.mssqlcdc.sqlserver;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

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
