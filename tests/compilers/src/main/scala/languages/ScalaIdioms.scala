package languages

import java.util.function.IntToLongFunction
import jcl.{Device, Kernel, Launch}
import scala.annotation.tailrec

sealed trait Figure {
  def corners: Int = 0
}
final case class Disc(radius: Int) extends Figure
final case class Box(width: Int, height: Int) extends Figure {
  override def corners: Int = 4
}
case object Dot extends Figure

object ScalaTables {
  val primes: Array[Int] = Array(2, 3, 5, 7, 11)

  @tailrec
  def gcd(a: Int, b: Int): Int = if (b == 0) a else gcd(b, a % b)

  def squares(result: Array[Int]): Launch = Device.best().forEach(result.length, (i: Int) => result(i) = i * i)
}

class ScalaCollatz(steps: Array[Int]) extends Kernel {
  override def run(): Unit = {
    var n = getGlobalId() + 1L
    var count = 0
    while (n != 1) {
      n = if (n % 2 == 0) n / 2 else 3 * n + 1
      count += 1
    }
    steps(getGlobalId()) = count
  }
}

class ScalaLoops extends IntToLongFunction {
  override def applyAsLong(i: Int): Long = {
    var sum = 0L
    for (row <- 0 until i % 9; column <- row to 0 by -2) {
      if (column != 5) sum += row * column
    }
    sum + math.max(i, 20) + (i - 30).abs + ScalaTables.gcd(i, 36) + ScalaTables.primes(i % 5)
  }
}

class ScalaObjects extends IntToLongFunction {
  private def divide(a: Int, b: Int = 3): (Int, Int) = (a / b, a % b)

  override def applyAsLong(i: Int): Long = {
    val (quotient, remainder) = divide(i)
    val figure: Figure = remainder match {
      case 0 => Disc(quotient)
      case 1 => Box(i, 2)
      case _ => Dot
    }
    val size = figure match {
      case Disc(radius) if radius > 9 => 9
      case Disc(radius) => radius
      case Box(width, height) => width * height
      case Dot => -1
    }
    val bonus = if (i % 2 == 0) Some(i) else None
    size * 1000L + figure.corners + bonus.map(_ + 1).getOrElse(7)
  }
}
