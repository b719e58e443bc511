package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.SetupException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Set;
import java.util.TreeSet;

/**
 * The file beside a checkpoint file that keeps other processes out. It also lists the checkpoints that were saved, so that a checkpoint
 * which is lost can be told from one that was never saved.
 */
final class LockFile implements AutoCloseable {
    private static final String HEADING = "# saved checkpoints";

    // An interrupt during a channel's own read or write would close it, and so drop the lock.
    private final RandomAccessFile open;
    private final Set<String> lines = new TreeSet<>();

    LockFile(Path checkpointFile) throws IOException {
        Path path = checkpointFile.resolveSibling(checkpointFile.getFileName() + ".lock");
        boolean isNew = Files.notExists(path);
        this.open = new RandomAccessFile(path.toFile(), "rw");
        if (open.getChannel().tryLock() == null) {
            open.close();
            throw new SetupException("Another process is using the checkpoint file " + checkpointFile
                    + ". Stop the other process, or give each consumer a file of its own.");
        }
        for (String line = open.readLine(); line != null; line = open.readLine()) {
            lines.add(line);
        }
        if (lines.isEmpty() && (isNew || Files.exists(checkpointFile))) {
            update(Set.of(), Set.of());
        }
    }

    /** A lock file that was found empty and alone may have stood for any checkpoint. */
    boolean lists(String name) {
        return lines.isEmpty() || lines.contains(encode(name));
    }

    void update(Collection<String> saved, Collection<String> removed) throws IOException {
        Set<String> next = new TreeSet<>(lines);
        next.add(HEADING);
        removed.forEach(name -> next.remove(encode(name)));
        saved.forEach(name -> next.add(encode(name)));
        if (!next.equals(lines)) {
            open.seek(0);
            open.writeBytes(String.join("\n", next) + "\n");
            open.setLength(open.getFilePointer());
            lines.clear();
            lines.addAll(next);
        }
    }

    private static String encode(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        open.close();
    }
}
