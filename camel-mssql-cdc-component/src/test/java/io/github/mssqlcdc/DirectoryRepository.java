package io.github.mssqlcdc;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.service.ServiceSupport;

/** A plain repository that survives kill -9: a file for each key. The checkpoint is spelled out in it. */
final class DirectoryRepository extends ServiceSupport implements IdempotentRepository {
    private final File directory;

    DirectoryRepository(Path directory) {
        this.directory = directory.toFile();
        this.directory.mkdirs();
    }

    @Override
    public boolean add(String key) {
        try {
            return new File(directory, key).createNewFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public boolean contains(String key) {
        return new File(directory, key).exists();
    }

    @Override
    public boolean remove(String key) {
        return new File(directory, key).delete();
    }

    @Override
    public boolean confirm(String key) {
        return true;
    }

    @Override
    public void clear() {
        throw new UnsupportedOperationException();
    }
}
