package io.github.mssqlcdc.checkpoint;

import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that a table's rows have been delivered with. Each is six characters: a hash of its name, and one of all that its values
 * depend on.
 *
 * @param former the name hashes of those that are gone, because a sink may still have their values
 */
public record DeliveredColumns(Fingerprint present, String former) {
    /** Stands for any former names, where the repository had no room for them. */
    static final String UNKNOWN = "*";

    private static final int HASH = 3;

    /** The six characters of a column. */
    public static String code(String name, String definition) {
        return hash(name.toLowerCase(Locale.ROOT)) + hash(name + " " + definition);
    }

    private static String hash(String text) {
        byte[] bytes = ByteBuffer.allocate(Integer.BYTES)
                .putInt(Fingerprint.of(text).hash() << Byte.SIZE)
                .array();
        return Base64.getUrlEncoder().encodeToString(bytes).substring(0, HASH);
    }

    public static DeliveredColumns of(Collection<String> codes) {
        return new DeliveredColumns(Fingerprint.of(String.join("", codes)), "");
    }

    public boolean isSameAs(DeliveredColumns now) {
        return present.matches(now.present.textOr(""));
    }

    public boolean has(String code) {
        return cut(present.textOr(""), 2 * HASH).anyMatch(code::equals);
    }

    /** Whether one of the present columns is known to have this name. */
    public boolean hasName(String name) {
        String hash = hash(name.toLowerCase(Locale.ROOT));
        return cut(present.textOr(""), 2 * HASH).anyMatch(code -> code.startsWith(hash));
    }

    /** Whether a sink may have values under this column's name. */
    public boolean hadNameOf(String code) {
        return !knowsNames() || names().anyMatch(code::startsWith);
    }

    /** Once the table is delivered with other columns. */
    public DeliveredColumns then(DeliveredColumns now) {
        if (isSameAs(now)) {
            return new DeliveredColumns(now.present, former);
        }
        Set<String> kept = now.names().collect(Collectors.toSet());
        return new DeliveredColumns(
                now.present,
                knowsNames() ? names().filter(name -> !kept.contains(name)).collect(Collectors.joining()) : UNKNOWN);
    }

    /** Replaces the codes that are keys of a map, which has the table's columns in order. A mere hash can be replaced only as a whole. */
    public DeliveredColumns recoded(Map<String, String> codes) {
        if (isSameAs(of(codes.keySet()))) {
            return new DeliveredColumns(of(codes.values()).present, former);
        }
        String text = present.text();
        return text == null
                ? this
                : new DeliveredColumns(
                        of(cut(text, 2 * HASH)
                                        .map(code -> codes.getOrDefault(code, code))
                                        .toList())
                                .present,
                        former);
    }

    private boolean knowsNames() {
        return present.text() != null && !former.equals(UNKNOWN);
    }

    private Stream<String> names() {
        return Stream.concat(cut(present.textOr(""), 2 * HASH).map(code -> code.substring(0, HASH)), cut(former, HASH));
    }

    private static Stream<String> cut(String text, int width) {
        return IntStream.range(0, text.length() / width).mapToObj(i -> text.substring(i * width, (i + 1) * width));
    }
}
