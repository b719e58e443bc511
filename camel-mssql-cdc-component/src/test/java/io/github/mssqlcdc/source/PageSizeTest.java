package io.github.mssqlcdc.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageSizeTest {
    @Test
    void manyConsumersReadNoMoreAheadThanEachWouldInASmallHeap() {
        PageSize page = new PageSize(5000, ChunkReader.PAGE_BYTES);
        long alone = page.bufferBytes();
        List<Source> sources =
                IntStream.range(0, 1000).mapToObj(PageSizeTest::source).toList();

        sources.forEach(ReadingHeap::join);
        long shared = page.bufferBytes();
        sources.forEach(ReadingHeap::leave);

        assertThat(shared).isEqualTo(16L << 20).isLessThan(alone);
        assertThat(page.bufferBytes()).isEqualTo(alone);
    }

    private static Source source(int number) {
        return (Source) Proxy.newProxyInstance(
                Source.class.getClassLoader(),
                new Class<?>[] {Source.class},
                (proxy, method, arguments) ->
                        method.getName().equals("hashCode") ? number : (Object) (proxy == arguments[0]));
    }
}
