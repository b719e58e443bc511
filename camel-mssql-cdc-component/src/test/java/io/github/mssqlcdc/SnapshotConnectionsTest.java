package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.camel.support.service.ServiceHelper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which connections a snapshot reads from, and when it gives them back. */
class SnapshotConnectionsTest extends Scenario {
    private static final String FOUR =
            "large?startFrom=snapshot&snapshotConcurrency=4&maxMessagesPerPoll=20&dataSource=#source";
    private static final int ROWS = 400;

    private final List<Connection> connections = new CopyOnWriteArrayList<>();

    private interface Connector {
        Connection connect(int number) throws SQLException;
    }

    @BeforeEach
    void large() {
        large(db, 1);
    }

    private static void large(CdcDatabase in, int value) {
        in.execute(
                "CREATE TABLE dbo.large (id int PRIMARY KEY, n int)",
                "INSERT dbo.large SELECT value, " + value + " FROM GENERATE_SERIES(1, " + ROWS + ")");
        in.enableTable("dbo", "large");
        in.awaitCapture();
    }

    private <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {type}, handler));
    }

    private void dataSource(Connector connector) {
        beans.put("source", proxy(DataSource.class, (proxy, method, arguments) -> {
            if (!method.getName().equals("getConnection")) {
                return method.invoke(db.dataSource(), arguments);
            }
            synchronized (connections) {
                connections.add(connector.connect(connections.size()));
                return connections.get(connections.size() - 1);
            }
        }));
    }

    private void poolOf(AtomicInteger size) {
        dataSource(number -> {
            if (open() >= size.get()) {
                throw new SQLTransientConnectionException("The pool has no connection free");
            }
            return db.dataSource().getConnection();
        });
    }

    private long open() throws SQLException {
        long open = 0;
        for (Connection connection : connections) {
            open += connection.isClosed() ? 0 : 1;
        }
        return open;
    }

    private void expectTheTableAndAWarning(String cause) {
        assertThat(awaitEvents(ROWS))
                .extracting(event -> event.row().get("n"))
                .hasSize(ROWS)
                .containsOnly(1);
        assertThat(logs.ours())
                .filteredOn(line -> line.contains("snapshotConcurrency"))
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void allButOneAreClosedAfterTheSnapshot() {
        poolOf(new AtomicInteger(4));
        start(FOUR);

        awaitEvents(ROWS);
        assertThat(connections).hasSizeGreaterThanOrEqualTo(4);
        soon().until(() -> open() == 1);
    }

    @Test
    void aRouteThatNeedsOneOfThemGetsIt() {
        poolOf(new AtomicInteger(4));
        start(
                FOUR,
                route -> route.process(exchange -> {
                            if (events().size() == 100) {
                                ((DataSource) beans.get("source"))
                                        .getConnection()
                                        .close();
                            }
                        })
                        .process(this::record));

        assertThat(awaitEvents(ROWS)).hasSize(ROWS);
    }

    @Test
    void aPoolThatIsShortLeavesOneConnectionToReadAndIsAskedAgainLater() {
        TestClock clock = new TestClock(1);
        beans.put("clock", clock);
        AtomicInteger size = new AtomicInteger(3);
        poolOf(size);
        pauseAt(100);
        start(FOUR);
        awaitEvents(100);
        assertThat(connections).hasSize(3);

        size.set(4);
        clock.advance(Duration.ofMinutes(5));
        ServiceHelper.resumeService(consumer());

        expectTheTableAndAWarning("could not be opened");
        assertThat(connections).hasSize(6);
    }

    @Test
    void aConnectionToACopyThatIsFurtherOnIsNotReadFrom() {
        try (CdcDatabase copy = CdcDatabase.open()) {
            large(copy, 0);
            for (int i = 0; i < 30; i++) {
                copy.execute("DELETE dbo.large WHERE id = " + (7 + i * 10));
            }
            copy.awaitCapture();
            dataSource(number -> (number == 0 ? db : copy).dataSource().getConnection());
            start(FOUR);

            expectTheTableAndAWarning("another server, database or user");
        }
    }

    @Test
    void aConnectionToAReplicaThatLagsUnderTheSameNameIsNotReadFrom() throws SQLException {
        for (int i = 0; i < 30; i++) {
            db.execute("UPDATE dbo.large SET n = " + (30 - i) + " WHERE id = 1");
        }
        db.awaitCapture();
        try (CdcDatabase behind = CdcDatabase.open();
                Connection old = behind.dataSource().getConnection()) {
            large(behind, 0);
            dataSource(number -> {
                Connection own = db.dataSource().getConnection();
                return number != 1
                        ? own
                        : proxy(
                                Connection.class,
                                (proxy, method, arguments) -> method.invoke(
                                        method.getName().equals("prepareStatement")
                                                        && arguments[0]
                                                                .toString()
                                                                .matches("(?s).*(lsn_time_mapping|large).*")
                                                ? old
                                                : own,
                                        arguments));
            });
            start(FOUR);

            expectTheTableAndAWarning("replica that lags");
        }
    }
}
