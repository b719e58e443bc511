package io.github.mssqlcdc.demo;

import io.github.mssqlcdc.cli.Terminal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.springframework.util.FileSystemUtils;

/** Tells a shop's story on the simulator. */
public final class Demo {
    private Demo() {}

    public static void main(String[] args) throws Exception {
        Path directory = Files.createTempDirectory("mssql-cdc-demo");
        try {
            ShopStory.tell(directory, Terminal.system());
        } finally {
            FileSystemUtils.deleteRecursively(directory);
        }
    }
}
