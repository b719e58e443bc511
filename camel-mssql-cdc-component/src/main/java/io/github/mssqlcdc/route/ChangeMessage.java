package io.github.mssqlcdc.route;

import io.github.mssqlcdc.MssqlCdcConstants;
import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.format.DebeziumBodies;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/**
 * A message whose headers are made when they are asked for. Filling Camel's case-insensitive tree with all of them costs
 * about as much as reading the change, and most routes look at one or two.
 */
final class ChangeMessage extends DefaultMessage {

    /** The headers that a group has too: those of its last change. */
    private static final Map<String, Header> POSITION = new HashMap<>();

    /** The headers of a single change that a route cannot alter in place, and so can be made any number of times. */
    private static final Map<String, Header> SINGLE = new HashMap<>();

    private static final Map<String, Header> ALTERABLE = Map.of(
            MssqlCdcConstants.KEY, change -> change.row().key(),
            MssqlCdcConstants.PARTITION, change -> change.row().partition(),
            MssqlCdcConstants.BEFORE, change -> change.row().columnsBefore(),
            MssqlCdcConstants.CHANGED_COLUMNS, change -> change.row().changedColumns());

    private static final HeaderList GROUP_HEADERS;
    private static final HeaderList SINGLE_HEADERS;

    static {
        both(
                POSITION,
                MssqlCdcConstants.LSN,
                MssqlCdcConstants.CDC_LSN,
                change -> change.row().position().lsn());
        both(
                POSITION,
                MssqlCdcConstants.VERSION,
                MssqlCdcConstants.CDC_VERSION,
                change -> change.row().position().version());
        both(POSITION, MssqlCdcConstants.EVENT_ID, MssqlCdcConstants.CDC_EVENT_ID, Change::id);
        both(
                POSITION,
                MssqlCdcConstants.DATABASE,
                MssqlCdcConstants.CDC_DATABASE,
                change -> change.row().schema().database());
        POSITION.put(
                MssqlCdcConstants.SEQ_VAL, change -> change.row().position().seqVal());
        POSITION.put(MssqlCdcConstants.COMMIT_TIME, change -> change.row().commitTime());
        POSITION.put(
                MssqlCdcConstants.MESSAGE_TIMESTAMP,
                change -> change.row().commitTime().toEpochMilli());
        POSITION.put(MssqlCdcConstants.LAST_IN_TRANSACTION, Change::lastInTransaction);
        SINGLE.putAll(POSITION);
        both(
                SINGLE,
                MssqlCdcConstants.OPERATION,
                MssqlCdcConstants.CDC_OPERATION,
                change -> change.row().operation().name());
        both(
                SINGLE,
                MssqlCdcConstants.SCHEMA,
                MssqlCdcConstants.CDC_SCHEMA,
                change -> change.row().schema().table().schema());
        both(
                SINGLE,
                MssqlCdcConstants.TABLE,
                MssqlCdcConstants.CDC_TABLE,
                change -> change.row().schema().table().name());
        SINGLE.put(
                MssqlCdcConstants.CAPTURE_INSTANCE,
                change -> change.row().schema().captureInstance());
        SINGLE.put(MssqlCdcConstants.COLUMNS, change -> change.row().schema().columns());
        GROUP_HEADERS = new HeaderList(List.of(POSITION));
        SINGLE_HEADERS = new HeaderList(List.of(SINGLE, ALTERABLE));
    }

    /** Adds a header, and the same as text under a name that JMS, HTTP and Kafka pass on. */
    private static void both(Map<String, Header> headers, String name, String textName, Header header) {
        headers.put(name, header);
        headers.put(textName, new HeaderList.TextOf(name, header));
    }

    interface Header {
        @Nullable
        Object of(Change change);
    }

    private final Change change;
    private final boolean group;

    ChangeMessage(Exchange exchange, Change change, boolean group) {
        super(exchange);
        this.change = change;
        this.group = group;
    }

    private Map<String, Header> immutable() {
        return group ? POSITION : SINGLE;
    }

    @Override
    public @Nullable Object getHeader(String name) {
        if (!hasPopulatedHeaders()) {
            Header header = immutable().get(name);
            if (header != null) {
                return header.of(change);
            }
            if (!startsWith(name, "CamelM") && !startsWith(name, "cdc")) {
                return null;
            }
        }
        return super.getHeader(name);
    }

    @Override
    public <T> @Nullable T getHeader(String name, Class<T> type) {
        Object value = getHeader(name);
        if (value == null && !type.isPrimitive()) {
            return null;
        }
        return type.isInstance(value) ? type.cast(value) : super.getHeader(name, type);
    }

    @Override
    protected boolean isPopulateHeadersSupported() {
        return true;
    }

    @Override
    protected void populateInitialHeaders(Map<String, Object> headers) {
        (group ? GROUP_HEADERS : SINGLE_HEADERS).fill(headers, change);
    }

    private static void put(Map<String, Object> headers, String name, @Nullable Object value) {
        if (value != null) {
            headers.put(name, value);
        }
    }

    private static boolean startsWith(String name, String prefix) {
        return name.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    /** Gives a part of a group the headers of its own change or, if that is not known, none of any change. */
    static void replaceHeaders(Message part, @Nullable Change change) {
        Map<String, Object> headers = part.getHeaders();
        for (Map<String, Header> kind : List.of(SINGLE, ALTERABLE)) {
            kind.forEach((name, header) -> {
                headers.remove(name);
                put(headers, name, change == null ? null : header.of(change));
            });
        }
    }

    static void setDebeziumHeaders(Message message, @Nullable Change change, @Nullable DebeziumBodies debezium) {
        if (debezium != null && change != null) {
            put(message.getHeaders(), MssqlCdcConstants.TOPIC, debezium.topic(change));
            put(message.getHeaders(), MssqlCdcConstants.RECORD_KEY, debezium.key(change));
        }
    }
}
