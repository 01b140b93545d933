from tests.needs import package

pygame = package("pygame")
MousePaddle = package("colorclock.sim.play.mouse").MousePaddle

PICTURE = pygame.Rect(100, 0, 511, 400)


def send(paddle, kind, **fields):
    paddle.handle(pygame.event.Event(kind, **fields), PICTURE)


def test_the_picture_is_the_paddles_whole_turn_with_clockwise_on_the_right():
    paddle = MousePaddle()
    assert paddle.next_frame() == set()
    for x, position in (0, 255), (100, 255), (354, 128), (610, 0), (900, 0):
        send(paddle, pygame.MOUSEMOTION, pos=(x, 5))
        assert paddle.next_frame() == {f"paddle0={position}"}


def test_a_quick_click_is_seen_and_the_right_button_takes_the_next_paddle():
    paddle = MousePaddle()
    send(paddle, pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_RIGHT)
    send(paddle, pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT)
    send(paddle, pygame.MOUSEBUTTONUP, button=pygame.BUTTON_LEFT)
    assert [paddle.next_frame(), paddle.next_frame()] == [{"paddle1fire"}, set()]
