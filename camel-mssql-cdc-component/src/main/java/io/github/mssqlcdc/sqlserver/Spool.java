package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.source.Chunk;
import io.github.mssqlcdc.source.ChunkReader;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one statement, which is read to its end at once, so that neither the heap nor the server waits on the route. What
 * does not fit the first chunk goes into a temporary file. Only its owner can read the file, and it goes when it is closed or the
 * process ends.
 */
public final class Spool implements ChunkReader<@Nullable Object[]>, AutoCloseable {
    /** Both streams keep the rows that they have seen until they are reset. */
    private static final long BYTES_PER_RESET = 64 << 10;

    private final Session session;
    private final String select;
    private final Session.ValueReader<@Nullable Object[]> reader;
    private final Object[] parameters;
    private boolean started;
    private volatile @Nullable FileChannel file;
    private @Nullable ObjectOutputStream out;
    private @Nullable ObjectInputStream in;
    private long sinceReset;
    private long spooled;

    /** @param reader returns null for a row that is not wanted */
    public Spool(Session session, String select, Session.ValueReader<@Nullable Object[]> reader, Object... parameters) {
        this.session = session;
        this.select = select;
        this.reader = reader;
        this.parameters = parameters.clone();
    }

    @Override
    public Chunk<@Nullable Object[]> next(int maxRows, long maxBytes) {
        try {
            Chunk<@Nullable Object[]> chunk = started ? readFile(maxRows, maxBytes) : readServer(maxRows, maxBytes);
            started = true;
            if (chunk.last()) {
                close();
            }
            return chunk;
        } catch (IOException | UncheckedIOException | ClassNotFoundException e) {
            close();
            throw new SetupException(
                    "Cannot spool rows in java.io.tmpdir. Make room there, or name another directory. " + e, e);
        }
    }

    /** The rows that are still in the file. */
    long remaining() {
        return spooled;
    }

    private Chunk<@Nullable Object[]> readServer(int maxRows, long maxBytes) throws IOException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = session.query(
                select,
                results -> {
                    long kept = 0;
                    while (results.next()) {
                        @Nullable Object[] values = reader.read(results);
                        if (values != null && rows.size() < maxRows && kept < maxBytes) {
                            rows.add(values);
                            kept += TableSchema.weigh(values);
                        } else if (values != null) {
                            write(values);
                        }
                    }
                    return kept;
                },
                parameters);
        if (out != null) {
            out.flush();
            out = null;
            in = new ObjectInputStream(new BufferedInputStream(
                    Channels.newInputStream(Objects.requireNonNull(file).position(0))));
        }
        return new Chunk<>(rows, bytes, spooled == 0);
    }

    private void write(@Nullable Object[] values) {
        try {
            if (out == null) {
                FileChannel channel = FileChannel.open(
                        Files.createTempFile("mssql-cdc-", ".spool"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                file = channel;
                session.spools().add(this);
                out = new ObjectOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel)));
            }
            out.writeObject(values);
            spooled++;
            sinceReset += TableSchema.weigh(values);
            if (sinceReset > BYTES_PER_RESET) {
                out.reset();
                sinceReset = 0;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Chunk<@Nullable Object[]> readFile(int maxRows, long maxBytes) throws IOException, ClassNotFoundException {
        List<@Nullable Object[]> rows = new ArrayList<>();
        long bytes = 0;
        for (; spooled > 0 && rows.size() < maxRows && bytes < maxBytes; spooled--) {
            @Nullable Object[] values = (Object[]) Objects.requireNonNull(in).readObject();
            rows.add(values);
            bytes += TableSchema.weigh(values);
        }
        return new Chunk<>(rows, bytes, spooled == 0);
    }

    /** May be called from any thread. */
    @Override
    public void close() {
        session.spools().remove(this);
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
