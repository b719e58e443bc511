package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.UnavailableException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A file of keys and their texts, locked against other processes and replaced atomically. */
final class KeyFile {
    private static final String END = "# end ";
    private static final int MOST_MEGABYTES = 16;

    // An OS lock belongs to the process, and closing any channel to its file drops it. So the JVM's users of one file
    // share one object.
    private static final Map<Path, KeyFile> OPEN = new HashMap<>();

    private final Path file;
    private final LockFile lock;
    private int users;

    private KeyFile(Path file, LockFile lock) {
        this.file = file;
        this.lock = lock;
    }

    static KeyFile acquire(Path path) {
        synchronized (OPEN) {
            try {
                Path file = realPath(path);
                KeyFile keys = OPEN.get(file);
                if (keys == null) {
                    keys = new KeyFile(file, new LockFile(file));
                    OPEN.put(file, keys);
                }
                keys.users++;
                return keys;
            } catch (IOException e) {
                throw new SetupException("Cannot use " + path + " as a checkpoint file: " + e, e);
            }
        }
    }

    /** The one name of a file, whatever links lead to it. Creates its directory. */
    static Path realPath(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new SetupException(path + " is a directory. The checkpoint needs the name of a file.");
        }
        Path directory = Objects.requireNonNull(path.toAbsolutePath().getParent());
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(directory);
        }
        return Files.exists(path) ? path.toRealPath() : directory.toRealPath().resolve(path.getFileName());
    }

    void release() {
        synchronized (OPEN) {
            if (--users == 0) {
                OPEN.remove(file);
                try {
                    lock.close();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    /** Whether a text was saved under this key, and has gone without being removed. */
    synchronized boolean hasLost(String key) {
        return lock.lists(key) && !read().containsKey(key);
    }

    synchronized Map<String, String> read() {
        return read(file);
    }

    /** It needs no lock, because the file is replaced in one step. */
    static Map<String, String> read(Path file) {
        Map<String, String> entries = new TreeMap<>();
        String end = "";
        try {
            requireWithinLimit(file, Files.size(file));
            for (String line : Files.readString(file).strip().split("\r?\n", -1)) {
                String[] entry = line.split(" ", 2);
                if (line.startsWith(END)) {
                    end = line;
                } else {
                    entries.put(URLDecoder.decode(entry[0], StandardCharsets.UTF_8), entry.length == 1 ? "" : entry[1]);
                }
            }
        } catch (NoSuchFileException firstRun) {
            return entries;
        } catch (CharacterCodingException | IllegalArgumentException e) {
            end = "";
        } catch (IOException e) {
            throw new SetupException("Cannot read the checkpoint file " + file + ": " + e, e);
        }
        // Without this line, a file that was emptied or cut short would look like a first run.
        if (!end.equals(end(entries))) {
            throw CheckpointErrors.damaged(
                    "checkpoint file " + file, "it is empty, cut short, or another kind of file");
        }
        return entries;
    }

    /** Lets a function change the entries, and writes them if it returns true. */
    synchronized boolean update(Predicate<Map<String, String>> change) {
        Map<String, String> entries = read();
        Set<String> before = withText(entries);
        if (!change.test(entries)) {
            return false;
        }
        StringBuilder text = new StringBuilder();
        entries.forEach((key, value) -> text.append(URLEncoder.encode(key, StandardCharsets.UTF_8))
                .append(value.isEmpty() ? "" : " " + value)
                .append('\n'));
        text.append(end(entries)).append('\n');
        requireWithinLimit(file, text.length());
        try {
            write(text.toString());
            lock.update(withText(entries), before);
        } catch (IOException e) {
            throw new UnavailableException("Cannot write the checkpoint file " + file + ": " + e, e);
        }
        return true;
    }

    private static Set<String> withText(Map<String, String> entries) {
        return entries.entrySet().stream()
                .filter(entry -> !entry.getValue().isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private static void requireWithinLimit(Path file, long bytes) {
        if (bytes > MOST_MEGABYTES << 20) {
            throw new SetupException(
                    "A checkpoint file may have " + MOST_MEGABYTES + " MB at most, so " + file
                            + " cannot be used. It was left untouched. Check its name, and give each consumer a file of its own.");
        }
    }

    private static String end(Map<String, String> entries) {
        return END + Checksum.hex(String.join("\n", entries.keySet()));
    }

    private void write(String text) throws IOException {
        Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
        Files.writeString(
                temporary,
                text,
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.WRITE,
                StandardOpenOption.SYNC);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        // The move itself is durable once the directory is. Only POSIX systems can open one.
        if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            try (FileChannel directory = FileChannel.open(Objects.requireNonNull(file.getParent()))) {
                directory.force(true);
            }
        }
    }
}
