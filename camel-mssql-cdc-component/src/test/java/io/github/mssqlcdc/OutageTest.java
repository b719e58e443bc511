package io.github.mssqlcdc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.github.mssqlcdc.testkit.CdcSimulator;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutageTest extends Scenario {
    private static final String PAGE = "__$update_mask";

    private CdcSimulator server;

    @BeforeEach
    void table() {
        beans.put("clock", new TestClock(10));
        server = db.simulator();
        parcel();
    }

    @Test
    void aResultThatBreaksOffIsNotTakenForItsEnd() {
        insert(IntStream.rangeClosed(1, 500).toArray());
        db.awaitCapture();
        server.dropDuringNextResult(PAGE);
        start("parcel");

        assertThat(awaitEvents(500))
                .extracting(event -> event.row().get("id"))
                .isEqualTo(IntStream.rangeClosed(1, 500).boxed().toList());
        assertThat(logs.all()).contains("Cannot reach SQL Server");
    }

    @ParameterizedTest
    @ValueSource(ints = {1205, 976, 40197, 40501, 40613, 50000})
    void goesOnAfterAnErrorWhileRunning(int number) {
        start("parcel");
        server.failNext(PAGE, number);
        insert(1);

        expect("INSERT 1");
        assertThat(logs.all()).contains("error " + number);
        awaitUp();
    }

    @Test
    void atTheStartAnErrorsNumberDecides() {
        insert(1);
        server.failNext("sys.databases", 229);
        assertThat(refusal("parcel")).contains("error 229");

        server.failNext("sys.databases", 40613);
        start("parcel");
        expect("INSERT 1");
    }

    @Test
    void anUnreachableServerDoesNotFailTheStart() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            start("parcel?jdbcUrl=jdbc:sqlserver://127.0.0.1:" + mute.getLocalPort() + ";loginTimeout=1");

            assertThat(awaitDown("Cannot reach SQL Server")).isNotBlank();
            assertThat(checkpointFile()).doesNotExist();
        }
    }

    @Test
    void aDatabaseThatGoesOfflineIsAwaitedAlsoAcrossARestart() {
        start("parcel");
        server.setOnline(false);
        awaitDown("4060");
        stop();
        start("parcel");
        awaitDown("4060");
        server.setOnline(true);
        insert(1);

        expect("INSERT 1");
        awaitUp();
    }

    @Test
    void aSilentSocketTimesOut() {
        start("parcel?jdbcUrl=RAW(" + db.jdbcUrl() + ";socketTimeout=500)");
        server.stallConnections();
        insert(1);

        expect("INSERT 1");
    }

    @Test
    void aPoolsConnectionGetsATimeOutAndASilentOneDoesNotHoldUpTheStop() throws SQLException {
        List<Connection> lent = new CopyOnWriteArrayList<>();
        try (HikariDataSource pool = new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                lent.add(super.getConnection());
                return lent.get(lent.size() - 1);
            }
        }) {
            pool.setJdbcUrl(db.jdbcUrl());
            pool.setMaximumPoolSize(1);
            beans.put("pool", pool);
            start("parcel?dataSource=#pool");
            assertThat(lent.get(0).getNetworkTimeout()).isEqualTo(30_000);
            lent.get(0).setNetworkTimeout(Runnable::run, 0);
            stallARead();
            var shutdown = context.getShutdownStrategy();
            stop();

            assertThat(shutdown.isTimeoutOccurred()).isFalse();
            soon().until(() -> pool.getHikariPoolMXBean().getActiveConnections() == 0);
        }
    }

    @Test
    void theCheckpointTableSurvivesDroppedConnections() {
        String uri = "parcel?checkpointTable=state&checkpointName=x&checkpointInterval=1h";
        start(uri);
        insert(1);
        awaitEvents(1);
        server.dropConnections();
        stop();
        start(uri);
        server.dropConnections();
        insert(2);

        expect("INSERT 1", "INSERT 2");
    }

    @Test
    void aBlockedRouteLeavesNothingOpenOnTheServer() {
        insert(1, 2, 3);
        Semaphore proceed = new Semaphore(0);
        start("parcel", route -> route.process(this::record).process(exchange -> proceed.acquire()));
        awaitEvents(1);

        assertThat(server.openTransactions()).isZero();
        // The page was read to its end, so it no longer needs the server.
        server.setOnline(false);
        proceed.release(3);
        expect("INSERT 1", "INSERT 2", "INSERT 3");
    }

    @Test
    void rowsWithoutACommandIdAreDelivered() {
        insert(1, 2, 3);
        db.awaitCapture();
        db.execute("UPDATE cdc.dbo_parcel_CT SET [__$command_id] = NULL");
        insert(4);
        start("parcel?maxMessagesPerPoll=1");

        expect("INSERT 1", "INSERT 2", "INSERT 3", "INSERT 4");
    }
}
