import pytest


@pytest.mark.parametrize(
    ("text", "department"),
    [
        ("吃完饭老反酸", "消化内科"),
        ("不咳嗽，就是耳朵嗡嗡响", "耳鼻喉科"),
        ("没有发烧、咳嗽，膝盖肿了", "骨科"),
        ("两个月没有月经", "妇科"),
        ("孙女五岁，拉肚子", "儿科"),
        ("孩子十九岁，满脸痘", "皮肤科"),
        ("孕晚期宝宝动得少", "产科"),
        ("肺癌术后咳嗽", "肿瘤科"),
        ("气血不足想调一调", "中医科"),
        ("no cough, just itchy rashes", "皮肤科"),
        ("she is six years old and wheezing", "儿科"),
    ],
)
def test_the_likeliest_department_comes_first(hear, text, department):
    assert hear(text).suggested_departments[0] == department


@pytest.mark.parametrize("text", ["今天天气不错", "挂肾内科", "不发烧"])
def test_no_complaint_gets_no_suggestion(hear, text):
    assert hear(text).suggested_departments == ()


def test_there_are_never_more_than_three_suggestions(hear):
    assert len(hear("头疼，胃胀，耳鸣，牙疼，脱发").suggested_departments) == 3
