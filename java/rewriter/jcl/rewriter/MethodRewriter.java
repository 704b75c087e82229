package jcl.rewriter;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import jcl.internal.offload.site.OffloadForm;
import jcl.internal.offload.site.OffloadForm.Role;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;

/**
 * Puts a stub before each loop of one method, and hooks into the code around them. Inner loops get their stubs too, for
 * when the outer one runs in order.
 */
final class MethodRewriter {
    private static final String FAST_MATH = "Ljcl/FastMath;";

    private final ClassNode owner;
    private final Code code;
    private final Flow flow;
    private final Touches touches;
    private final Hooks hooks;
    private final boolean isFast;
    private final List<Flow.Cycle> cycles;
    private final Map<Flow.Cycle, CountedLoop> counted = new HashMap<>();
    private final Map<Flow.Cycle, Unsuitable> unsuitable = new HashMap<>();
    /** The instructions at which a launch may begin. */
    private final BitSet launches = new BitSet();

    MethodRewriter(ClassNode owner, MethodNode method) throws AnalyzerException {
        this.owner = owner;
        code = new Code(owner.name, method);
        flow = new Flow(code);
        touches = new Touches(owner);
        hooks = new Hooks(code, touches);
        isFast = Rewriter.has(method.visibleAnnotations, FAST_MATH)
            || Rewriter.has(owner.visibleAnnotations, FAST_MATH);
        cycles = flow.cycles().stream().filter(cycle -> canPrecede(cycle.header())).toList();
    }

    /** Frames name an object under construction by the place of its {@code new}, which therefore cannot move. */
    private boolean canPrecede(int header) {
        return code.stackSize(header) == 0 && code.frame(header) != null && code.opcode(header) != Opcodes.NEW;
    }

    /** See {@link Hooks#insert} for the argument. */
    void rewrite(List<String> joinable) {
        for (Flow.Cycle cycle : cycles) {
            try {
                counted.put(cycle, CountedLoop.of(code, flow, cycle));
            } catch (Unsuitable problem) {
                unsuitable.put(cycle, problem);
            }
        }
        List<Flow.Cycle> suitable = cycles.stream().filter(this::isSuitable).toList();
        suitable.forEach(cycle -> launches.set(cycle.header()));
        IntStream.range(0, code.size()).filter(this::isLikelyToRunLoops).forEach(launches::set);
        List<Flow.Cycle> quiet = cycles.stream()
            .filter(cycle -> suitable.stream().noneMatch(other -> holds(cycle, other))
                && cycle.members().stream().mapToObj(code::at).noneMatch(touches::mayRunLoops)).toList();
        BitSet hoisted = new BitSet();
        List<Stub> stubs = new ArrayList<>();
        for (Flow.Cycle cycle : cycles) {
            Stub stub = stubFor(cycle);
            if (quiet.contains(cycle) && quiet.stream().noneMatch(other -> holds(other, cycle))) {
                stub.addLast(HoistedHooks.of(code, touches, hooks, cycle));
                hoisted.or(cycle.members());
            }
            stubs.add(stub);
        }
        IntStream.range(0, code.size()).filter(number -> !hoisted.get(number)).mapToObj(code::at).forEach(hooks::watch);
        stubs.stream().filter(stub -> !stub.isEmpty()).forEach(Stub::insert);
        hooks.insert(joinable);
    }

    private boolean isLikelyToRunLoops(int number) {
        return touches.callsOffloaded(code.at(number))
            || touches.mayRunLoops(code.at(number)) && cycles.stream().anyMatch(cycle -> cycle.members().get(number));
    }

    private Stub stubFor(Flow.Cycle cycle) {
        boolean isInner = cycles.stream().anyMatch(other -> holds(other, cycle));
        Stub stub = new Stub(code, hooks, cycle);
        try {
            List<Nest> nests = nestsOf(cycle);
            if (!isInner) {
                stub.setStart(nests.get(0).start(code, flow));
            }
            for (int i = nests.size() - 1; i >= 0; i--) {
                Role role = isInner ? Role.INNER : i > 0 ? Role.COLLAPSED : Role.OUTERMOST;
                stub.addAttempt(nests.get(i), describe(nests.get(i), role, i > 0 || hasSmallerLoops(cycle),
                    role == Role.OUTERMOST ? stragglerIn(cycle) : null));
            }
        } catch (Unsuitable problem) {
            if (!isInner) {
                stub.addRefusal(new OffloadForm<>(code.method().name, file(), code.line(cycle.header()), Role.OUTERMOST,
                    hasSmallerLoops(cycle), true, false, List.of(), List.of(), problem.obstacle(), null,
                    stragglerIn(cycle)));
            }
        }
        return stub;
    }

    private static boolean holds(Flow.Cycle outer, Flow.Cycle inner) {
        return outer != inner && outer.members().get(inner.header());
    }

    private List<Flow.Cycle> directlyInside(Flow.Cycle cycle) {
        List<Flow.Cycle> inside = cycles.stream().filter(other -> holds(cycle, other)).toList();
        return inside.stream().filter(loop -> inside.stream().noneMatch(other -> holds(other, loop))).toList();
    }

    private boolean hasSmallerLoops(Flow.Cycle cycle) {
        List<Flow.Cycle> inside = directlyInside(cycle);
        boolean hasLoops = !inside.isEmpty()
            || cycle.members().stream().mapToObj(code::at).anyMatch(touches::callsOffloaded);
        return hasLoops && inside.stream().allMatch(loop -> isSuitable(loop) || hasSmallerLoops(loop));
    }

    /** Where some loops inside it are suitable, the one that is not is what the user can mend. Null if none is so. */
    private OffloadForm.Obstacle stragglerIn(Flow.Cycle cycle) {
        if (cycles.stream().noneMatch(other -> holds(cycle, other) && isSuitable(other))) {
            return null;
        }
        return directlyInside(cycle).stream().filter(loop -> !isSuitable(loop) && !hasSmallerLoops(loop)).findFirst()
            .map(loop -> Objects.requireNonNullElse(stragglerIn(loop), obstacleTo(loop))).orElse(null);
    }

    private boolean isSuitable(Flow.Cycle cycle) {
        return obstacleTo(cycle) == null;
    }

    private OffloadForm.Obstacle obstacleTo(Flow.Cycle cycle) {
        try {
            nestsOf(cycle);
            return null;
        } catch (Unsuitable problem) {
            return problem.obstacle();
        }
    }

    /** The loop alone, and then with each further level that can join it. */
    private List<Nest> nestsOf(Flow.Cycle cycle) throws Unsuitable {
        if (unsuitable.containsKey(cycle)) {
            throw unsuitable.get(cycle);
        }
        List<Nest> nests = new ArrayList<>();
        for (Nest nest = Nest.of(code, flow, counted.get(cycle), isFast); nest != null; nest = deeper(nest)) {
            nests.add(nest);
        }
        return nests;
    }

    private Nest deeper(Nest nest) {
        return cycles.stream().map(counted::get).filter(Objects::nonNull).map(loop -> nest.around(code, flow, loop))
            .filter(Objects::nonNull).findFirst().orElse(null);
    }

    private OffloadForm<Handle> describe(Nest nest, Role role, boolean hasSmallerLoops,
        OffloadForm.Obstacle straggler) {
        MethodNode body = Outliner.outline(code, nest, code.method().name + "$offload$" + owner.methods.size());
        if (isFast) {
            body.visitAnnotation(FAST_MATH, true);
        }
        owner.methods.add(body);
        Handle handle = new Handle(Opcodes.H_INVOKESTATIC, owner.name, body.name, body.desc,
            (owner.access & Opcodes.ACC_INTERFACE) != 0);
        boolean isLast = !Flow.reach(nest.outer().exit(), number -> flow.successors(number, Flow.NO_LOOP),
            number -> false).intersects(launches);
        return new OffloadForm<>(code.method().name, file(), code.line(nest.outer().header()), role, hasSmallerLoops,
            isLast, nest.outer().iterates(), nest.loops().stream().map(CountedLoop::level).toList(),
            nest.accumulators().stream().map(Accumulator::total).toList(), null, handle, straggler);
    }

    private String file() {
        return owner.sourceFile == null ? ""
            : owner.name.substring(0, owner.name.lastIndexOf('/') + 1) + owner.sourceFile;
    }
}
