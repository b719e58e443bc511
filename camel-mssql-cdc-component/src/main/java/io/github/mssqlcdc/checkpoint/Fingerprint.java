package io.github.mssqlcdc.checkpoint;

import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A saved fact that is only ever tested, never read back. So a repository with little room keeps just its 24-bit hash,
 * while the others keep the text for people to read.
 */
public record Fingerprint(int hash, @Nullable String text) {
    public static Fingerprint of(String text) {
        CRC32 crc = new CRC32();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        return new Fingerprint((int) crc.getValue() & 0xFFFFFF, text);
    }

    public boolean matches(String fact) {
        return text == null ? hash == of(fact).hash : text.equals(fact);
    }

    public String textOr(String unknown) {
        return text == null ? unknown : text;
    }
}
