package io.github.mssqlcdc.checkpoint;

import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import org.apache.camel.support.service.ServiceSupport;
import org.jspecify.annotations.Nullable;

/**
 * An idempotent repository in a file that survives a crash at any moment.
 *
 * <p>Each write goes to a new file, which is forced to disk and then moved into place. While the repository is
 * started, no other process can use the file.
 */
public final class FileCheckpointRepository extends ServiceSupport implements RecordRepository {
    private final Path file;
    private volatile @Nullable KeyFile keys;

    /**
     * Makes a repository. The repository creates any missing directories when it starts.
     *
     * @param file the repository's file. The same directory also gets a lock file and a temporary file
     */
    public FileCheckpointRepository(Path file) {
        this.file = file;
    }

    @Override
    protected void doStart() {
        keys = KeyFile.acquire(file);
    }

    @Override
    protected void doStop() {
        KeyFile open = keys;
        keys = null;
        if (open != null) {
            open.release();
        }
    }

    private KeyFile keys() {
        KeyFile open = keys;
        if (open == null) {
            throw new IllegalStateException("The repository in " + file + " is not started.");
        }
        return open;
    }

    boolean hasLost(String key) {
        return keys().hasLost(key);
    }

    @Override
    public @Nullable String find(String key) {
        return keys().read().get(key);
    }

    @Override
    public boolean replace(String key, @Nullable String expected, String text) {
        return keys().update(entries -> Objects.equals(entries.put(key, text), expected));
    }

    @Override
    public String update(String key, Function<@Nullable String, String> change) {
        KeyFile file = keys();
        synchronized (file) {
            String text = change.apply(file.read().get(key));
            file.update(entries -> !text.equals(entries.put(key, text)));
            return text;
        }
    }

    @Override
    public boolean isExclusive() {
        return true;
    }

    @Override
    public boolean add(String key) {
        return replace(key, null, "");
    }

    @Override
    public boolean contains(String key) {
        return find(key) != null;
    }

    @Override
    public boolean remove(String key) {
        return keys().update(entries -> entries.remove(key) != null);
    }

    @Override
    public boolean confirm(String key) {
        return true;
    }

    @Override
    public void clear() {
        keys().update(entries -> {
            entries.clear();
            return true;
        });
    }
}
