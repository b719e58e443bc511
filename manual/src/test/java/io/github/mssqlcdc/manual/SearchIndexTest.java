package io.github.mssqlcdc.manual;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.mssqlcdc.testkit.CdcDatabase;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.tools.ToolProvider;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the processor and the YAML route that the page shows. */
@Tag("slow")
class SearchIndexTest {
    private static final Page PAGE = Page.of("docs/search-index.md");

    @RegisterExtension
    final CdcDatabase db = new CdcDatabase();

    @TempDir
    Path folder;

    private final Map<Object, Object> products = new ConcurrentHashMap<>();

    /** What the cache held after each change. */
    private final List<Map<Object, Object>> states = new CopyOnWriteArrayList<>();

    @Test
    void theCacheFollowsChangesRepeatsAndAGap() throws Exception {
        db.execute(
                "CREATE TABLE dbo.products (id int PRIMARY KEY, name nvarchar(20))",
                "INSERT dbo.products VALUES (1, 'tea'), (2, 'jam'), (3, 'oil')");
        db.enableTable("dbo", "products");
        Path checkpoint = folder.resolve("products.checkpoint");
        try (URLClassLoader loader = compileTheProcessor()) {
            Processor cache = (Processor) loader.loadClass("ProductCache")
                    .getConstructor(Map.class, Map.class)
                    .newInstance(products, new ConcurrentHashMap<>());
            runUntil(cache, Map.of(1, "tea", 2, "jam", 3, "oil"));
            Path oldCheckpoint = Files.copy(checkpoint, folder.resolve("old"));

            db.execute(
                    "UPDATE dbo.products SET name = 'rye' WHERE id = 2",
                    "DELETE dbo.products WHERE id = 3",
                    "UPDATE dbo.products SET id = id + 1",
                    "INSERT dbo.products VALUES (9, 'egg')",
                    "UPDATE dbo.products SET name = 'ham' WHERE id = 9");
            runUntil(cache, Map.of(2, "tea", 3, "rye", 9, "ham"));

            // A crash leaves an old checkpoint, so the changes repeat.
            Files.copy(oldCheckpoint, checkpoint, REPLACE_EXISTING);
            db.execute("INSERT dbo.products VALUES (10, 'fig')");
            runUntil(cache, Map.of(2, "tea", 3, "rye", 9, "ham", 10, "fig"));
            assertThat(states)
                    .hasSizeGreaterThan(5)
                    .allSatisfy(state -> assertThat(state).containsAllEntriesOf(Map.of(2, "tea", 3, "rye", 9, "ham")));

            // Nothing captures this delete.
            db.execute(
                    "EXEC sys.sp_cdc_disable_table @source_schema = N'dbo', @source_name = N'products', @capture_instance = N'all'",
                    "DELETE dbo.products WHERE id = 3");
            db.enableTable("dbo", "products");
            runUntil(cache, Map.of(2, "tea", 9, "ham", 10, "fig"));
        }
    }

    private URLClassLoader compileTheProcessor() throws Exception {
        Path source = Files.writeString(
                folder.resolve("ProductCache.java"), PAGE.blocks("java").get(0));
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        return new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
    }

    private void runUntil(Processor cache, Map<Integer, String> expected) throws Exception {
        states.clear();
        try (CamelContext context = new DefaultCamelContext()) {
            context.getRegistry().bind("shop", db.dataSource());
            context.getRegistry().bind("productCache", (Processor) exchange -> {
                cache.process(exchange);
                states.add(names());
            });
            String yaml = PAGE.blocks("yaml").get(0).replace("data/", folder + "/");
            PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString("route.yaml", yaml));
            context.start();

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(states).last().isEqualTo(expected));
        }
    }

    private Map<Object, Object> names() throws ReflectiveOperationException {
        Map<Object, Object> names = new TreeMap<>();
        for (Map.Entry<Object, Object> product : products.entrySet()) {
            Object entry = product.getValue();
            Map<?, ?> row = (Map<?, ?>) entry.getClass().getMethod("row").invoke(entry);
            names.put(product.getKey(), row.get("name"));
        }
        return names;
    }
}
