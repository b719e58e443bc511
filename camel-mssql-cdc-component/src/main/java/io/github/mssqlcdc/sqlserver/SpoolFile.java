package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.SetupException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The temporary file that a session's spools share, so that thousands of them need one descriptor. Only its owner can read it, and
 * it goes when it is closed or the process ends.
 */
final class SpoolFile {
    private volatile @Nullable FileChannel file;
    private long unreadSegments;

    /** Rows that were appended together, and where the next ones begin. */
    record Segment(List<@Nullable Object[]> rows, long end) {}

    /** Returns where the rows begin. They are stored after their length. */
    long append(List<@Nullable Object[]> rows) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(rows.toArray(Object[][]::new));
            }
            FileChannel channel = open();
            long offset = channel.size();
            DataOutputStream end =
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel.position(offset))));
            end.writeInt(bytes.size());
            bytes.writeTo(end);
            end.flush();
            unreadSegments++;
            return offset;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private FileChannel open() throws IOException {
        FileChannel channel = file;
        if (channel == null) {
            channel = FileChannel.open(
                    Files.createTempFile("mssql-cdc-", ".spool"),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
            file = channel;
            unreadSegments = 0;
        }
        return channel;
    }

    /** A segment is read once. The file goes with the last. */
    Segment read(long offset) {
        try {
            DataInputStream in = new DataInputStream(
                    Channels.newInputStream(Objects.requireNonNull(file).position(offset)));
            byte[] bytes = in.readNBytes(in.readInt());
            if (--unreadSegments == 0) {
                close();
            }
            Object[][] rows = (Object[][]) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
            return new Segment(Arrays.asList(rows), offset + Integer.BYTES + bytes.length);
        } catch (IOException | ClassNotFoundException e) {
            throw failure(e);
        }
    }

    private SetupException failure(Exception cause) {
        close();
        return new SetupException(
                "Cannot spool rows in java.io.tmpdir. Make room there, or name another directory. " + cause, cause);
    }

    /** May be called from any thread. The next rows begin a new file. */
    void close() {
        FileChannel open = file;
        file = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
