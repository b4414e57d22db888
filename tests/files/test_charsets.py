"""A small table in a documented code page is read rightly, or refused with advice that works."""

import random

import pytest

import tca_asp as tca

JAPANESE = "男 女 高 低 はい いいえ 天気 気温 晴れ 曇り 雨 あり なし クラス ○ × 年齢 収入 名前"
WORDS = {
    "gbk": "男 女 高 低 是 否 天气 温度 湿度 晴 阴 雨 有 无 正常 会飞 有羽毛 决策 头痛 流感 √ × 年龄",
    "big5": "男 女 高 低 是 否 天氣 溫度 濕度 晴 陰 雨 有 無 正常 會飛 有羽毛 決策 頭痛 年齡 ○ ×",
    "cp932": JAPANESE,
    "euc-jp": JAPANESE,
    "cp949": "남 여 높음 낮음 예 아니오 날씨 온도 맑음 흐림 비 있음 없음 나이 이름 男 女 ○ ×",
    "cp1250": "słońce duży mały żółty wysoka déšť počasí slunečno vysoká nízká řeka hőmérséklet eső",
    "cp1251": "да нет погода высокая низкая летает плавает дождь солнце класс возраст имя м ж",
    "cp1252": "Größe café grün süß é año niño élevé température não está bewölkt mäßig Zürich € °",
    "cp1253": "ναι όχι καιρός υψηλή χαμηλή βροχή ήλιος κλάση ηλικία όνομα",
}


@pytest.mark.parametrize("charset", WORDS)
def test_no_small_table_is_misread(charset, file_of):
    chance = random.Random(0)
    for count in (2, 3, 5, 8) * 6:
        words = chance.sample(WORDS[charset].split(), count)
        cells = chance.choices(words, k=chance.choice((3, 14, 200)))
        text = "a,class\r\n" + "".join(f"{cell},{at % 2}\r\n" for at, cell in enumerate(cells))
        path = file_of(text.encode(charset))
        if text.encode(charset).decode(errors="ignore").encode() == text.encode(charset):
            continue  # These bytes are UTF-8 too, and nothing could tell.
        try:
            table = tca.read_table(path, id="none", categories="a")
        except tca.TcaError as error:
            assert "charset='gbk'" in str(error)
            table = tca.read_table(path, id="none", categories="a", charset=charset)
        assert set(table.conditions[0].values) == set(cells)


def test_an_accent_far_down_is_seen(file_of):
    path = file_of("a,d\n" + "tea,p\n" * 40_000 + "café,q\n")
    assert tca.read_table(path).conditions[0].values == ("tea", "café")
