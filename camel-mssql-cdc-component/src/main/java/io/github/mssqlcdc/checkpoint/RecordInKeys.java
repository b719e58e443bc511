package io.github.mssqlcdc.checkpoint;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * One record, spelled out in a set that cannot give a value back: a key per 6-bit symbol, then a seal that holds the
 * record's hash. It is written from the front and erased from the back, so what a crash leaves can always be found.
 *
 * @param slot its place in a ring. Some repositories let a removed key return briefly, so a slot rests before its reuse.
 * @param symbols the record in Base64; of one that is not sealed, as much as is there
 */
record RecordInKeys(String kind, int slot, String symbols, boolean sealed) {
    static final int SLOTS = 64;

    private static final String ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    // The first key and the last. An eviction of the oldest keys leaves the last, and so is not taken for a first run.
    private static final String BEGIN = "begin";
    private static final String END = "end";

    static RecordInKeys write(KeySet keys, String kind, int slot, byte[] record) {
        RecordInKeys written = new RecordInKeys(kind, slot, spell(record), true);
        keys.add(written.key(BEGIN));
        for (int i = 0; i < written.symbols.length(); i++) {
            keys.add(written.symbolKey(i));
        }
        keys.add(written.sealKey());
        keys.add(written.key(END));
        return written;
    }

    /** Every record of a kind that has left a trace. */
    static List<RecordInKeys> findAll(KeySet keys, String kind) {
        List<RecordInKeys> found = new ArrayList<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            if (isBegun(keys, kind, slot) || keys.contains(key(kind, slot, END))) {
                found.add(read(keys, kind, slot));
            }
        }
        return found;
    }

    static boolean isBegun(KeySet keys, String kind, int slot) {
        return keys.contains(key(kind, slot, BEGIN));
    }

    private static RecordInKeys read(KeySet keys, String kind, int slot) {
        StringBuilder symbols = new StringBuilder();
        int value = 0;
        while (value < ALPHABET.length()) {
            if (keys.contains(key(kind, slot, symbols.length() + "-" + value))) {
                symbols.append(ALPHABET.charAt(value));
                value = 0;
            } else {
                value++;
            }
        }
        RecordInKeys spelled = new RecordInKeys(kind, slot, symbols.toString(), true);
        return keys.contains(spelled.sealKey()) ? spelled : new RecordInKeys(kind, slot, spelled.symbols, false);
    }

    void erase(KeySet keys) {
        keys.remove(sealKey());
        keys.remove(key(END));
        for (int i = symbols.length() - 1; i >= 0; i--) {
            keys.remove(symbolKey(i));
        }
        keys.remove(key(BEGIN));
    }

    boolean holds(byte[] record) {
        return symbols.equals(spell(record));
    }

    byte[] record() {
        return Base64.getDecoder().decode(symbols);
    }

    int nextSlot() {
        return (slot + 1) % SLOTS;
    }

    private static String spell(byte[] record) {
        return Base64.getEncoder().withoutPadding().encodeToString(record);
    }

    private String symbolKey(int index) {
        return key(index + "-" + ALPHABET.indexOf(symbols.charAt(index)));
    }

    private String sealKey() {
        return key("seal-" + Checksum.digest(symbols.getBytes(StandardCharsets.US_ASCII)));
    }

    private String key(String part) {
        return key(kind, slot, part);
    }

    private static String key(String kind, int slot, String part) {
        return kind + slot + "-" + part;
    }
}
