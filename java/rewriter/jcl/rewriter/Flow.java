package jcl.rewriter;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Where control can go from each instruction. */
final class Flow {
    /** In place of a header, to have all exception handlers count. */
    static final int NO_LOOP = -1;

    private final Code code;
    private final List<List<Integer>> predecessors = new ArrayList<>();

    /** The instructions that can go round to the header, and those that do so directly. */
    record Cycle(int header, List<Integer> latches, BitSet members) {
    }

    Flow(Code code) {
        this.code = code;
        for (int i = 0; i < code.size(); i++) {
            predecessors.add(new ArrayList<>());
        }
        for (int i = 0; i < code.size(); i++) {
            for (int next : code.stackSize(i) < 0 ? List.<Integer>of() : successors(i, NO_LOOP)) {
                predecessors.get(next).add(i);
            }
        }
    }

    /** Handlers around the whole loop do not count, since an exception makes the loop start again as written. */
    List<Integer> successors(int number, int header) {
        List<Integer> next = new ArrayList<>();
        if (code.fallsThrough(number)) {
            next.add(number + 1);
        }
        code.jumpTargets(number).forEach(label -> next.add(code.numberOf(label)));
        for (TryCatchBlockNode block : code.method().tryCatchBlocks) {
            if (code.covers(block.start, block.end, number) && !code.covers(block.start, block.end, header)) {
                next.add(code.numberOf(block.handler));
            }
        }
        return next;
    }

    List<Integer> predecessors(int number) {
        return predecessors.get(number);
    }

    /** Whether its instructions always run one after the other. */
    boolean isStraight(Stretch stretch) {
        return stretch.numbers().skip(1).allMatch(number -> predecessors(number).equals(List.of(number - 1)));
    }

    /** What can be reached from the start without passing through a stop. Stops are included. */
    static BitSet reach(int start, IntFunction<List<Integer>> neighbours, IntPredicate isStop) {
        BitSet reached = new BitSet();
        Deque<Integer> pending = new ArrayDeque<>(List.of(start));
        while (!pending.isEmpty()) {
            int number = pending.pop();
            if (!reached.get(number) && !isStop.test(number)) {
                pending.addAll(neighbours.apply(number));
            }
            reached.set(number);
        }
        return reached;
    }

    /** The instructions that may read what the variable holds at the start. */
    BitSet readers(int slot, int start) {
        BitSet readers = reach(start, number -> successors(number, NO_LOOP),
            number -> code.slotWritten(number) == slot);
        readers.stream().filter(number -> code.slotRead(number) != slot).forEach(readers::clear);
        return readers;
    }

    /** By the header's number. */
    List<Cycle> cycles() {
        List<Cycle> cycles = new ArrayList<>();
        latchesByHeader().forEach((header, latches) -> {
            BitSet members = new BitSet();
            latches.forEach(latch -> members.or(reach(latch, this::predecessors, header::equals)));
            if (header == 0 || !members.get(0)) {
                cycles.add(new Cycle(header, latches, members));
            }
        });
        return cycles;
    }

    private Map<Integer, List<Integer>> latchesByHeader() {
        record Visit(int number, Iterator<Integer> rest) {
        }

        Map<Integer, List<Integer>> latches = new TreeMap<>();
        BitSet seen = new BitSet();
        BitSet open = new BitSet();
        Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(code.size(), List.of(0).iterator())));
        while (!path.isEmpty()) {
            Visit visit = path.peek();
            if (!visit.rest.hasNext()) {
                open.clear(path.pop().number);
                continue;
            }
            int next = visit.rest.next();
            if (open.get(next)) {
                latches.computeIfAbsent(next, key -> new ArrayList<>()).add(visit.number);
            } else if (!seen.get(next)) {
                seen.set(next);
                open.set(next);
                path.push(new Visit(next, successors(next, NO_LOOP).stream().distinct().iterator()));
            }
        }
        return latches;
    }
}
