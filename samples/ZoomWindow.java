package samples;

import java.awt.AWTError;
import java.awt.GraphicsEnvironment;
import java.awt.Toolkit;
import java.awt.event.MouseAdapter;
import java.awt.event.MouseEvent;
import java.awt.event.MouseWheelEvent;
import javax.swing.ImageIcon;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.SwingUtilities;
import javax.swing.Timer;
import jcl.Launch;

/** Shows the Mandelbrot set, and zooms about the pointer at a click or a turn of the wheel. */
final class ZoomWindow extends MouseAdapter {
    private final Mandelbrot set;
    private final JFrame frame = new JFrame();
    private final JLabel picture = new JLabel();
    /** Draws once for all the events that arrive during a frame. */
    private final Timer redraw = new Timer(0, event -> draw());

    private ZoomWindow(Mandelbrot set) {
        this.set = set;
    }

    static void openIfPossible(Mandelbrot set) {
        if (GraphicsEnvironment.isHeadless()) {
            return;
        }
        try {
            Toolkit.getDefaultToolkit();
        } catch (AWTError e) {
            Report.line("no window", "%s", e.getMessage());
            return;
        }
        Report.line("window", "click or scroll to zoom in, right-click to zoom out; close it to end");
        SwingUtilities.invokeLater(() -> new ZoomWindow(set).open());
    }

    private void open() {
        redraw.setRepeats(false);
        picture.addMouseListener(this);
        picture.addMouseWheelListener(this);
        draw();
        frame.add(picture);
        frame.setResizable(false);
        frame.pack();
        frame.setDefaultCloseOperation(JFrame.DISPOSE_ON_CLOSE);
        frame.setVisible(true);
    }

    @Override
    public void mousePressed(MouseEvent event) {
        zoom(event, SwingUtilities.isRightMouseButton(event) ? 2 : 0.5);
    }

    @Override
    public void mouseWheelMoved(MouseWheelEvent event) {
        zoom(event, Math.pow(1.25, event.getPreciseWheelRotation()));
    }

    private void zoom(MouseEvent event, double factor) {
        double shift = set.pixelSize * (1 - factor);
        set.centerX += (event.getX() - set.width / 2) * shift;
        set.centerY += (event.getY() - set.height / 2) * shift;
        set.pixelSize *= factor;
        redraw.start();
    }

    private void draw() {
        Launch launch = set.render();
        picture.setIcon(new ImageIcon(Pictures.of(set.pixels, set.width)));
        frame.setTitle("Mandelbrot: " + launch.totalTime().toMillis() + " ms on " + launch.device().name());
    }
}
