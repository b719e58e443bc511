package io.github.mssqlcdc.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mssqlcdc.change.ChangeRow;
import io.github.mssqlcdc.change.Position;
import io.github.mssqlcdc.change.Rows;
import io.github.mssqlcdc.change.TableSchema;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A route cannot show these sizes, because they depend on how quickly the simulator happens to answer. */
class ChangeMergerTest {
    private static final PageSize PAGE = new PageSize(100, ChunkReader.PAGE_BYTES, 50, 16L << 20);

    private final Map<CaptureInstance, Position> tables = new LinkedHashMap<>();

    @Test
    void tablesThatAreBusyTogetherReadSmallerChunks() {
        List<Integer> odd = table(IntStream.range(1, 500).map(n -> 2 * n - 1).toArray());
        List<Integer> even = table(IntStream.range(1, 500).map(n -> 2 * n).toArray());

        assertThat(merge()).hasSize(998).isSorted();
        assertThat(odd).startsWith(100, 50, 50, 50);
        assertThat(even).startsWith(25, 50, 50, 50);
    }

    @Test
    void aTableWhoseChangesComeLaterDoesNotShrinkTheChunksOfABusyOne() {
        List<Integer> busy = table(IntStream.range(1, 500).toArray());
        table(1000);

        assertThat(merge()).hasSize(500).isSorted();
        assertThat(busy).containsOnly(100);
    }

    /** Returns how many rows each of its reads will have asked for. */
    private List<Integer> table(int... commits) {
        TableSchema schema = Rows.table(tables.size());
        Deque<ChangeRow> left = new ArrayDeque<>(
                IntStream.of(commits).mapToObj(lsn -> Rows.insert(schema, lsn)).toList());
        List<Integer> asked = new ArrayList<>();
        ChunkReader<ChangeRow> reader = (maxRows, maxBytes) -> {
            asked.add(maxRows);
            List<ChangeRow> rows = Stream.generate(left::remove)
                    .limit(Math.min(maxRows, left.size()))
                    .toList();
            return new Chunk<>(rows, rows.size(), left.isEmpty());
        };
        Map<String, Object> answers = Map.of(
                "hashCode", schema.objectId(), "schema", schema, "completeAfter", Rows.commit(0), "changes", reader);
        tables.put(
                answering(CaptureInstance.class, answers),
                Rows.commit(commits[0]).beforeCommit());
        return asked;
    }

    private List<Position> merge() {
        Source source = answering(Source.class, Map.of("withChanges", tables));
        ChangeMerger merger = new ChangeMerger(source, List.copyOf(tables.keySet()), Rows.commit(0), Rows.commit(1000));
        List<Position> merged = new ArrayList<>();
        while (!merger.isFinished()) {
            merger.take(PAGE).forEach(row -> merged.add(row.position()));
        }
        return merged;
    }

    private static <T> T answering(Class<T> type, Map<String, Object> byMethod) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> byMethod.get(method.getName())));
    }
}
