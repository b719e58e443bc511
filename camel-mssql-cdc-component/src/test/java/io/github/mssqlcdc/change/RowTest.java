package io.github.mssqlcdc.change;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    private final Object[] values = {1, TableSchema.ABSENT, null, "x"};
    private final Row.Layout layout = new Row.Layout(List.of("id", "absent", "empty", "label"));

    @Test
    void aChangeToARowIsSeenByEveryReaderOfItAndByNoOtherRow() {
        Row row = layout.of(values);
        assertThat(row.get("absent")).isNull();
        row.put("label", "y");
        row.remove("id");
        row.keySet().remove("empty");

        List<String> seen = new ArrayList<>();
        row.forEach((name, value) -> seen.add(name + "=" + value));
        assertThat(seen).containsExactly("label=y");
        assertThat(row.get("id")).isNull();
        assertThat(layout.of(values)).containsExactly(entry("id", 1), entry("empty", null), entry("label", "x"));
    }

    @Test
    void isSerializedAsAPlainMap() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(layout.of(values));
        }

        assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
                .isExactlyInstanceOf(LinkedHashMap.class)
                .isEqualTo(layout.of(values));
    }
}
