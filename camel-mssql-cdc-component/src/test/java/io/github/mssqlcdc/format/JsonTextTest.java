package io.github.mssqlcdc.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class JsonTextTest {
    /** The first string grows, and so moves the end of the buffer through all that follows it. */
    @Test
    void isWhatJacksonWritesWhereverItsBufferEnds() {
        for (int length = 4000; length < 4200; length++) {
            String first = "é".repeat(length);
            JsonText json = new JsonText().raw('[');
            json.string(first).raw(',').number(Long.MIN_VALUE).raw(',');
            json.raw('[').close(']').raw(',');
            json.raw('[').string("😀,").raw(',').close(']').raw(',');
            json.string("\"\\\n\u0001,").raw(',');

            assertThat(json.close(']').toString())
                    .isEqualTo(Json.of(List.of(first, Long.MIN_VALUE, List.of(), List.of("😀,"), "\"\\\n\u0001,")));
        }
    }
}
