package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.Capture;
import io.github.mssqlcdc.change.CaptureMethod;
import io.github.mssqlcdc.change.Lsn;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.feed.Catalog;
import io.github.mssqlcdc.feed.CommitLog;
import io.github.mssqlcdc.feed.Source;
import io.github.mssqlcdc.feed.TableCopy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The feed's source on SQL Server. */
public final class SqlServerSource implements Source {
    private static final String RECOVERY =
            "SELECT family_guid, recovery_fork_guid FROM sys.database_recovery_status WHERE database_id = DB_ID()";

    private final CaptureMethod method;
    private final Session session;
    private final Recording recording;
    private final CatalogReader catalog;
    private @Nullable Server server;
    private volatile @Nullable SpooledCopy spool;
    private List<Capture> probed = List.of();
    private String probe = "";

    /** What holds for as long as the connection is the same. */
    private record Server(int connects, ServerFacts facts, CommitLog log) {}

    public SqlServerSource(DataSource dataSource, SourceOptions options) {
        this.method = options.method();
        this.session = new Session(dataSource);
        this.recording = switch (method) {
            case CDC -> new Cdc(session, options.serverTimeZone());
            case CHANGE_TRACKING -> new ChangeTracking(session);
        };
        this.catalog = new CatalogReader(session, recording, options);
    }

    private Server server() {
        if (server != null && server.connects == session.connects()) {
            return server;
        }
        ServerFacts facts = ServerFacts.read(session);
        String off = recording.whyOff(facts);
        if (off != null && catalog.hasPassedPreflight()) {
            throw new SetupException(off);
        }
        Server read = new Server(session.connects(), facts, recording.log(facts));
        // While recording is off, the facts are read again at each attempt.
        server = off == null ? read : null;
        return read;
    }

    @Override
    public Database database() {
        String name = server().facts.database();
        Database visible =
                session.firstIfVisible(RECOVERY, row -> new Database(method, name, row.getString(1), row.getString(2)));
        return visible == null ? new Database(method, name, null, null) : visible;
    }

    @Override
    public Catalog catalog() {
        return catalog.read(server().facts);
    }

    @Override
    public Lsn maxLsn() {
        return recording.max();
    }

    @Override
    public CommitLog log() {
        return server().log;
    }

    /** One statement, however many tables there are. */
    @Override
    public List<Capture> moved(List<Capture> captures, Lsn from, Lsn upTo) {
        if (captures.size() <= 1) {
            return captures;
        }
        if (!captures.equals(probed)) {
            probed = captures;
            probe = IntStream.range(0, captures.size())
                    .mapToObj(i -> "SELECT " + i + ", ("
                            + catalog.instance(captures.get(i)).changes().firstChange() + ")")
                    .collect(Collectors.joining("\nUNION ALL ", recording.probeDeclaration() + "\n", ""));
        }
        return session.query(
                probe,
                rows -> {
                    List<Capture> moved = new ArrayList<>();
                    while (rows.next()) {
                        Capture capture = captures.get(rows.getInt(1));
                        Lsn first = recording.point(rows, 2);
                        if (first != null && !first.isAfter(upTo)) {
                            moved.add(capture);
                        }
                    }
                    return moved;
                },
                recording.probeParameter(from));
    }

    @Override
    public Rows changes(Capture capture, Position after, Lsn upTo, int maxRows, long maxBytes) {
        return catalog.instance(capture).changes().read(session, after, upTo, maxRows, maxBytes);
    }

    @Override
    public TableCopy copy(Capture capture) {
        closeSpool();
        TableCopy copy = catalog.instance(capture).rows().open(session);
        spool = copy instanceof SpooledCopy spooled ? spooled : null;
        return copy;
    }

    private void closeSpool() {
        SpooledCopy open = spool;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public @Nullable Duration retention() {
        return recording.retention(server().facts);
    }

    @Override
    public void close() {
        session.close();
        closeSpool();
    }
}
