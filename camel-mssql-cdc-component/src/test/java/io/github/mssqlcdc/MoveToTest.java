package io.github.mssqlcdc;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Control.moveTo, while there is a table that the checkpoint does not have yet. */
class MoveToTest extends Scenario {
    @ParameterizedTest
    @CsvSource({
        "snapshot, latest, scan, SNAPSHOT 5;INSERT 6",
        "snapshot, earliest, scan, SNAPSHOT 5;INSERT 6",
        "snapshot, latest, parcel, SNAPSHOT_BEGIN;SNAPSHOT 5;SNAPSHOT_END;INSERT 6",
        "latest, latest, scan, INSERT 6"
    })
    void aNewTableGetsTheSnapshotThatItWouldHaveGot(String startFrom, String point, String name, String expected) {
        parcel();
        start("dbo.*?startFrom=" + startFrom);
        awaitPolls(2);
        consumer().suspend();
        db.execute(
                "DROP TABLE IF EXISTS dbo." + name,
                "CREATE TABLE dbo." + name + " (id int PRIMARY KEY)",
                "INSERT dbo." + name + " VALUES (5)");
        db.enableTable("dbo", name);
        db.awaitCapture();

        Control.of(context, ROUTE).moveTo(point);
        consumer().resume();
        awaitEvents(expected.split(";").length - 1);
        db.execute("INSERT dbo." + name + " VALUES (6)");

        expect(expected.split(";"));
    }
}
