package jcl.spark;

import java.lang.reflect.Array;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;

/** The types of column that can be a primitive array. */
enum ColumnType {
    BOOLEAN(DataTypes.BooleanType, boolean.class),
    BYTE(DataTypes.ByteType, byte.class),
    SHORT(DataTypes.ShortType, short.class),
    INT(DataTypes.IntegerType, int.class),
    LONG(DataTypes.LongType, long.class),
    FLOAT(DataTypes.FloatType, float.class),
    DOUBLE(DataTypes.DoubleType, double.class);

    private final DataType sqlType;
    private final Class<?> element;

    ColumnType(DataType sqlType, Class<?> element) {
        this.sqlType = sqlType;
        this.element = element;
    }

    static ColumnType of(StructField column) {
        for (ColumnType type : values()) {
            if (type.sqlType.equals(column.dataType())) {
                return type;
            }
        }
        throw new IllegalArgumentException("column \"" + column.name() + "\" is " + column.dataType().sql()
            + ", but a kernel takes only " + List.of(values()) + "; cast it");
    }

    Object newArray(int length) {
        return Array.newInstance(element, length);
    }

    /** {@link Array#set} would do, at the price of a native call for each value. */
    void set(Object array, int index, Object value) {
        switch (this) {
            case BOOLEAN -> ((boolean[]) array)[index] = (Boolean) value;
            case BYTE -> ((byte[]) array)[index] = (Byte) value;
            case SHORT -> ((short[]) array)[index] = (Short) value;
            case INT -> ((int[]) array)[index] = (Integer) value;
            case LONG -> ((long[]) array)[index] = (Long) value;
            case FLOAT -> ((float[]) array)[index] = (Float) value;
            default -> ((double[]) array)[index] = (Double) value;
        }
    }

    Object get(Object array, int index) {
        return switch (this) {
            case BOOLEAN -> ((boolean[]) array)[index];
            case BYTE -> ((byte[]) array)[index];
            case SHORT -> ((short[]) array)[index];
            case INT -> ((int[]) array)[index];
            case LONG -> ((long[]) array)[index];
            case FLOAT -> ((float[]) array)[index];
            case DOUBLE -> ((double[]) array)[index];
        };
    }
}
