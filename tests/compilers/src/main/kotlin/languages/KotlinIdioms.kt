package languages

import java.util.function.IntToLongFunction
import jcl.Device
import jcl.Kernel
import jcl.Launch
import kotlin.math.abs
import kotlin.math.max
import kotlin.math.sqrt

data class Point(val x: Int, val y: Int = 1) {
    operator fun plus(other: Point) = Point(x + other.x, y + other.y)
}

@JvmInline
value class Meters(val value: Double)

enum class Turn { LEFT, RIGHT, BACK }

object Tables {
    val primes = intArrayOf(2, 3, 5, 7, 11)

    fun prime(index: Int, offset: Int = 0) = primes[index % primes.size] + offset
}

class KotlinCollatz(private val steps: IntArray) : Kernel() {
    override fun run() {
        var n = globalId + 1L
        var count = 0
        while (n != 1L) {
            n = if (n % 2 == 0L) n / 2 else 3 * n + 1
            count++
        }
        steps[globalId] = count
    }
}

class KotlinLoops : IntToLongFunction {
    override fun applyAsLong(i: Int): Long {
        var sum = 0L
        outer@ for (row in 0 until i % 9) {
            for (column in row downTo 0 step 2) {
                if (column == 5) continue@outer
                sum += row * column
            }
        }
        for (k in 1..i step 1 + i % 3) sum += k
        for ((index, prime) in Tables.primes.withIndex()) sum += index * prime
        repeat(3) { sum = sum * 2 + it }
        return sum + when {
            i in 10..20 -> 1
            i !in 0..50 -> 2
            else -> Tables.prime(i)
        }
    }
}

class KotlinObjects : IntToLongFunction {
    private lateinit var weights: IntArray
    private val bonus: Point? = Point(4, 5)

    init {
        weights = IntArray(8) { it * it }
    }

    private fun twice(action: () -> Unit) {
        action()
        action()
    }

    private fun Int.half() = Meters(this / 2.0)

    override fun applyAsLong(i: Int): Long {
        require(i >= 0) { "negative: $i" }
        var point = Point(i)
        twice { point += point.copy(y = weights[i and 7]) }
        val (x, y) = point
        val maybe: Point? = if (i % 2 == 0) bonus else null
        val turn = when (Turn.values()[i % 3]) {
            Turn.LEFT -> 1
            Turn.RIGHT -> 2
            Turn.BACK -> bonus!!.y
        }
        val unsigned = (i.toUInt() - 9u) / 7u
        return x + 100L * y + (maybe?.x ?: -1) + turn + unsigned.toLong() + max(abs(i - 30), i.coerceIn(5, 9)) +
            sqrt(i.half().value).toLong() + IntArray(4) { it + i }.sum() + if (point == Point(0, 1)) 1 else 0
    }
}

fun squaresInKotlin(result: IntArray): Launch = Device.best().forEach(result.size) { result[it] = it * it }
