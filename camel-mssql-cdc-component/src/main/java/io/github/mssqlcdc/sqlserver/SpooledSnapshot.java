package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.TableSnapshot;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table that has no key to page by. One statement reads it into a temporary file, so that neither the heap nor
 * the server waits on the route. Only its owner can read the file, and it goes when it is closed or the process ends.
 */
final class SpooledSnapshot implements TableSnapshot, AutoCloseable {
    private final Session session;
    private final String select;
    private final Session.RowReader<@Nullable Object[]> reader;
    private final long estimate;

    private volatile @Nullable FileChannel file;
    private @Nullable ObjectInputStream spool;
    private long left;

    SpooledSnapshot(Session session, String select, Session.RowReader<@Nullable Object[]> reader, long estimate) {
        this.session = session;
        this.select = select;
        this.reader = reader;
        this.estimate = estimate;
    }

    @Override
    public Chunk<@Nullable Object[]> next(List<String> after, int maxRows, long maxBytes) {
        try {
            if (spool == null) {
                spool = fill();
            }
            List<@Nullable Object[]> rows = new ArrayList<>();
            long bytes = 0;
            for (; left > 0 && rows.size() < maxRows && bytes < maxBytes; left--) {
                @Nullable Object[] values = (Object[]) spool.readObject();
                rows.add(values);
                bytes += TableSchema.weigh(values);
            }
            if (left == 0) {
                close();
            }
            return new Chunk<>(rows, bytes, left == 0);
        } catch (IOException | UncheckedIOException | ClassNotFoundException e) {
            close();
            throw new UnavailableException("Cannot spool a table without a key in java.io.tmpdir: " + e, e);
        }
    }

    private ObjectInputStream fill() throws IOException {
        FileChannel channel = FileChannel.open(
                Files.createTempFile("mssql-cdc-", ".spool"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
        file = channel;
        ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
        left = session.query(select, results -> {
            long rows = 0;
            for (; results.next(); rows++) {
                write(out, reader.read(results));
            }
            return rows;
        });
        out.flush();
        return new ObjectInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(0))));
    }

    private static void write(ObjectOutputStream out, @Nullable Object[] values) {
        try {
            out.writeObject(values);
            // Or both streams would keep every row.
            out.reset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public List<String> keyOf(@Nullable Object[] row) {
        return List.of();
    }

    @Override
    public boolean isResumable() {
        return false;
    }

    @Override
    public long estimatedRows() {
        return estimate;
    }

    @Override
    public void close() {
        FileChannel open = file;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
